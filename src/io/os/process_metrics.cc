#include "io/os/process_metrics.h"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace scrim::io {

Handle ExportProcessMetrics(Metrics& metrics) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  metrics.Set({"process_start_time_seconds", "When the process started, in Unix time."},
              now.count());
  return metrics.BeforeExport([&metrics, counted = std::clock_t{0}]() mutable {
    const std::clock_t used = std::clock();
    metrics.Add({"process_cpu_seconds_total", "CPU time that the process has used."}, {},
                static_cast<double>(used - counted) / CLOCKS_PER_SEC);
    counted = used;

    double virtual_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
    metrics.Set({"process_virtual_memory_bytes", "Address space that the process has mapped."},
                virtual_pages * getpagesize());
    metrics.Set({"process_resident_memory_bytes", "Memory that the process has in RAM."},
                resident_pages * getpagesize());

    std::error_code ignored;
    const std::filesystem::directory_iterator descriptors("/proc/self/fd", ignored);
    metrics.Set({"process_open_fds", "File descriptors that the process has open."},
                static_cast<double>(std::distance(descriptors, {})));
  });
}

}  // namespace scrim::io
