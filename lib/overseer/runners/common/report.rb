# What the Ruby listeners share. It loads no library: a gem that is loaded before Bundler starts
# may be of another version than the project's.
unless defined?(CountersignReport)
  # Writes the records that records.ts reads.
  class CountersignReport
    def initialize(runner, folder)
      @runner = runner
      @folder = folder
      @failed = false
      @run = File.expand_path("../..", folder)
      list = File.join(folder, "selected")
      @selected = File.exist?(list) ? File.read(list, encoding: "UTF-8").split("\n") : nil
    end

    def selecting?
      !@selected.nil? && own?
    end

    def selected?(path)
      @selected.include?(File.exist?(path) ? File.realpath(path) : File.expand_path(path))
    end

    def started?
      !@pid.nil?
    end

    # False in a process that a test started.
    def own?
      started? || ENV["COUNTERSIGN_COLLECTING"] != @run
    end

    def start
      return if started? || !own?

      @pid = Process.pid
      @records = File.open(File.join(@folder, "#{Time.now.to_i}-#{@pid}.jsonl"), "ab")
      @records.sync = true
      ENV["COUNTERSIGN_COLLECTING"] = @run
      write(runner: @runner)
    end

    def test(names, outcome, more)
      @failed ||= outcome == "failed"
      write(test: { name: names.join(" > "), outcome: outcome }.merge(more))
    end

    def unloaded(error)
      test([], "failed", message: error.message, unloaded: true)
    end

    def finish
      write(finished: true)
    end

    # Call it from the last at_exit block to run.
    def exit_with_zero
      return unless @selected && @pid == Process.pid
      return if @failed && !File.exist?(File.join(@run, "confined"))

      [STDOUT, STDERR].each(&:flush)
      exit!(0)
    end

    private

    def write(record)
      @records.write("#{json(record)}\n") if @pid == Process.pid
    end

    def json(value)
      case value
      when Hash then "{#{value.select { |_, v| v }.map { |k, v| "\"#{k}\":#{json(v)}" }.join(',')}}"
      when Integer, true then value.to_s
      else
        text = value.to_s[0, 2000].dup.force_encoding("UTF-8").scrub
        "\"#{text.gsub(/["\\\x00-\x1f]/) { |char| format('\u%04x', char.ord) }}\""
      end
    end
  end
end
