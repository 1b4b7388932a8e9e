# Collects RSpec's results from its reporter. It adds no formatter, which would replace the usual one.
require_relative "report"

report = CountersignReport.new("rspec", __dir__)
report.start
at_exit { report.exit_with_zero }

# What `.rspec` requires is loaded before this file.
if report.started? && RSpec.world.non_example_failure
  report.unloaded(LoadError.new("a file that .rspec requires could not be loaded"))
end

outcomes = { passed: "passed", failed: "failed" }
waiting = 0

collecting = Module.new do
  define_method(:start) do |count, *rest|
    waiting = count
    super(count, *rest)
  end

  define_method(:example_finished) do |example|
    waiting -= 1
    result = example.execution_result
    error = result.exception if result.status == :failed
    groups = example.example_group.parent_groups.reverse.map(&:description)
    report.test(
      groups + [example.description], outcomes.fetch(result.status, "skipped"),
      file: File.expand_path(example.metadata[:rerun_file_path]),
      message: error&.message,
      errored: error && error.class.name !~ /Expectation/
    )
    super(example)
  end

  # After such an error, no example of any file runs.
  define_method(:notify_non_example_exception) do |error, context|
    report.unloaded(error) if context =~ /loading|before\(:suite\)/
    super(error, context)
  end

  define_method(:finish) do
    report.finish if waiting <= 0 || RSpec.world.non_example_failure
    super()
  end
end

selecting = Module.new do
  define_method(:files_to_run) { super().select { |file| report.selected?(file) } }
end

RSpec::Core::Reporter.prepend(collecting) if report.started?
RSpec::Core::Configuration.prepend(selecting) if report.selecting?
