// A pool of standard threads. The caller works too, so it never waits for a thread that is still starting.
#include "exec/scheduler.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "exec/threads.hpp"

namespace meshlens {
namespace {

/// Each thread is a JavaScript worker, which takes some 15 MB.
constexpr int kMostThreads = 16;

struct Batch {
  const size_t count;
  const std::function<void(size_t)>& task;
  std::atomic<size_t> next = 0;
  int helpers = 0;

  void work() noexcept {
    for (size_t index; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) task(index);
  }
};

class Pool {
 public:
  Pool() {
    for (int i = 1; i < threadCount(); ++i) std::thread([this] { help(); }).detach();
  }

  void run(Batch& batch) {
    std::unique_lock lock(mutex_);
    open_.push_back(&batch);
    opened_.notify_all();
    drain(batch, lock);
    left_.wait(lock, [&] { return batch.helpers == 0; });
  }

 private:
  void help() {
    for (std::unique_lock lock(mutex_);;) {
      opened_.wait(lock, [&] { return !open_.empty(); });
      Batch& batch = *open_.back();
      ++batch.helpers;
      drain(batch, lock);
      if (--batch.helpers == 0) left_.notify_all();
    }
  }

  void drain(Batch& batch, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    batch.work();
    lock.lock();
    std::erase(open_, &batch);
  }

  std::mutex mutex_;
  std::condition_variable opened_, left_;
  std::vector<Batch*> open_;
};

}  // namespace

int threadCount() {
  static const int count = clamp<int>(
      chosenThreadCount() ? chosenThreadCount() : std::thread::hardware_concurrency(), 1, kMostThreads);
  return count;
}

void schedule(size_t count, const std::function<void(size_t)>& task) {
  static Pool& pool = *new Pool;  // its threads last as long as the process
  Batch batch{count, task};
  pool.run(batch);
}

}  // namespace meshlens
