apiVersion: v2
name: agones
description: Owns what Agones's chart owns, under the same names. Nothing in it runs.
version: 1.60.0
