# Ruby loads this into every process, from RUBYOPT. It waits until Minitest has been defined.
require_relative "report"

report = CountersignReport.new("minitest", __dir__)

collecting = Module.new do
  define_method(:start) do
    report.start
    super()
  end

  define_method(:record) do |result|
    outcome = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
    file, line = result.source_location
    # A spec's tests are numbered, and a new one would rename those after it.
    name = result.name.sub(/\Atest_\d{4}_/, "")
    report.test(
      [result.klass, name], outcome,
      file: File.expand_path(file), line: line, errored: result.error?,
      message: outcome == "failed" && result.failure.message
    )
    super(result)
  end

  define_method(:report) do
    report.finish
    super()
  end
end

selecting = Module.new do
  define_method(:runnable_methods) do
    super().select do |name|
      files = [instance_method(name).source_location&.first].compact
      files.any? { |file| report.selected?(file) }
    end
  end
end

name_of = Module.instance_method(:name)
wanted = { "Minitest::CompositeReporter" => ->(kind) { kind.prepend(collecting) } }
if report.selecting?
  wanted["Minitest::Test"] = ->(kind) { kind.singleton_class.prepend(selecting) }
end

if report.own?
  TracePoint.trace(:end) do |trace|
    wanted.delete(name_of.bind(trace.self).call)&.call(trace.self)
    trace.disable if wanted.empty?
  end

  # Minitest runs from a later at_exit block, and not at all if a file could not be loaded.
  at_exit do
    error = $!
    is_due = defined?(Minitest) && Minitest.class_variable_defined?(:@@installed_at_exit) &&
             Minitest.class_variable_get(:@@installed_at_exit)
    if is_due && error && !report.started? && !(error.is_a?(SystemExit) && error.success?)
      report.start
      report.unloaded(error)
      report.finish
    end
    report.exit_with_zero
  end
end
