// The addon's surface, which extension/engine/addon.ts describes.
#include <chrono>
#include <cstring>
#include <optional>

#include "addon/convert.hpp"
#include "core/page_reuse.hpp"
#include "core/registry.hpp"
#include "exec/threads.hpp"
#include "mesh/mesh.hpp"

namespace meshlens {
namespace {

using Clock = std::chrono::steady_clock;

MeshTable& meshesOf(Napi::Env env) { return *env.GetInstanceData<MeshTable>(); }

Backend backendNamed(Napi::Value name) {
  return Value(name.ToString().Utf8Value()).choice<Backend>({"host", "cpu", "cuda"});
}

Napi::Value failureOf(Napi::Env env, const Error& error) {
  constexpr const char* kKinds[] = {"input",        "usage",  "cancelled", "memory",
                                    "deviceMemory", "device", "internal"};
  const Value failure = record({{"kind", kKinds[static_cast<int>(error.kind)]}, {"message", error.what()}});
  return toJs(env, record({{"failure", failure}}), meshesOf(env));
}

template <class Work>
std::optional<Error> errorFrom(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorKind::memory, "out of memory");
  } catch (const std::exception& error) {
    return Error(ErrorKind::internal, error.what());
  }
}

/// Appends to the file at `path`, for results that are larger than memory.
auto appenderTo(const std::string& path) {
  const auto fail = [] {
    throw Error(ErrorKind::input, std::string("cannot be written: ") + std::strerror(errno));
  };
  std::FILE* opened = std::fopen(path.c_str(), "ab");
  if (!opened) fail();
  return [fail, file = std::shared_ptr<std::FILE>(opened, std::fclose)](std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fflush(file.get()) != 0)
      fail();
  };
}

struct ProgressNote {
  char stage[96];
  double fraction;
};

/// Runs one operation off the event loop.
class Worker : public Napi::AsyncProgressWorker<ProgressNote> {
 public:
  Worker(Napi::Promise::Deferred reply, Napi::Function onProgress, std::shared_ptr<Job> job,
         const Runner& runner, Value params)
      : AsyncProgressWorker(reply.Env()),
        reply_(reply),
        onProgress_(Napi::Persistent(onProgress)),
        job_(std::move(job)),
        runner_(runner),
        params_(std::move(params)) {}

  void Execute(const ExecutionProgress& progress) override {
    const auto start = Clock::now();
    hostMemory.takePeak(), deviceMemory.takePeak();
    hostMemory.ceiling = hostMemory.held() + job_->freeHostMemory;
    job_->onProgress = [&progress, reported = start](std::string_view stage, double fraction) mutable {
      if (Clock::now() - reported < std::chrono::milliseconds(40)) return;
      reported = Clock::now();
      ProgressNote note{{}, fraction};
      stage.copy(note.stage, sizeof note.stage - 1);
      progress.Send(&note, 1);
    };
    error_ = errorFrom([&] {
      const PageReuse reuse;
      if (params_.has("streamTo")) job_->stream = appenderTo(params_["streamTo"].text());
      result_ = runner_(*job_, params_);
      milliseconds_ = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
      prepareForJs(*job_, result_);
    });
    hostMemory.ceiling = UINT64_MAX;
    job_->stream = nullptr;
    job_->onProgress = nullptr;
    params_ = {};
  }

  void OnProgress(const ProgressNote* note, size_t count) override {
    if (count > 0)
      onProgress_.Call({Napi::String::New(Env(), note->stage), Napi::Number::New(Env(), note->fraction)});
  }

  void OnOK() override {
    if (!error_) {
      error_ = errorFrom([&] {
        const Value reply = record(
            {{"result", result_},
             {"warnings", Value::List(job_->warnings.begin(), job_->warnings.end())},
             {"milliseconds", milliseconds_},
             {"peakBytes", record({{"host", hostMemory.takePeak()}, {"device", deviceMemory.takePeak()}})},
             {"transferMilliseconds", job_->transferMilliseconds}});
        reply_.Resolve(toJs(Env(), reply, meshesOf(Env())));
      });
    }
    result_ = {};
    if (error_) reply_.Resolve(failureOf(Env(), *error_));
  }

 private:
  Napi::Promise::Deferred reply_;
  Napi::FunctionReference onProgress_;
  std::shared_ptr<Job> job_;
  const Runner& runner_;
  Value params_, result_;
  std::optional<Error> error_;
  double milliseconds_ = 0;
};

Napi::Value start(const Napi::CallbackInfo& call) {
  const Napi::Env env = call.Env();
  const auto request = call[0].As<Napi::Object>();
  const auto reply = Napi::Promise::Deferred::New(env);
  const auto job = std::make_shared<Job>();
  const auto error = errorFrom([&] {
    const std::string name = request.Get("name").ToString();
    const Runner* runner = findOperation(name, backendNamed(request.Get("backend")));
    if (!runner) throw Error(ErrorKind::usage, "there is no operation named " + name);
    job->memoryLimit = request.Get("memoryLimit").ToNumber().Int64Value();
    job->freeHostMemory = request.Get("freeHostMemory").ToNumber().Int64Value();
    Value params = paramsFromJs(request.Get("params"), meshesOf(env));
    (new Worker(reply, call[1].As<Napi::Function>(), job, *runner, std::move(params)))->Queue();
  });
  if (error) reply.Resolve(failureOf(env, *error));

  auto running = Napi::Object::New(env);
  running.Set("reply", reply.Promise());
  running.Set("cancel",
              Napi::Function::New(env, [job](const Napi::CallbackInfo&) { job->cancelled = true; }));
  return running;
}

Napi::Value has(const Napi::CallbackInfo& call) {
  return Napi::Boolean::New(call.Env(), findOperation(call[0].ToString(), backendNamed(call[1])) != nullptr);
}

void release(const Napi::CallbackInfo& call) { meshesOf(call.Env()).erase(call[0].ToNumber().Int64Value()); }

void dropCaches(const Napi::CallbackInfo& call) {
  const Backend backend = backendNamed(call[0]);
  for (const auto& [id, mesh] : meshesOf(call.Env()).all()) {
    if (!call[1].IsNumber() || id == call[1].ToNumber().Uint32Value()) mesh->derived.drop(backend);
  }
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new MeshTable);
  exports.Set("start", Napi::Function::New(env, start));
  exports.Set("has", Napi::Function::New(env, has));
  exports.Set("release", Napi::Function::New(env, release));
  exports.Set("dropCaches", Napi::Function::New(env, dropCaches));
  exports.Set("threads", threadCount());
  return exports;
}

}  // namespace
}  // namespace meshlens

using meshlens::initialise;
NODE_API_MODULE(meshlens, initialise)
