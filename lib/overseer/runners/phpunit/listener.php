<?php
// PHP runs this before every script, as its auto_prepend_file. It asks PHPUnit for a JUnit report.
(static function () {
    $words = $_SERVER['argv'] ?? [];
    $run = dirname(__DIR__, 2);
    $isPhpunit = preg_match('~(^|/)phpunit(-[\d.]+)?(\.phar)?$~', $words[0] ?? '');
    $runsNoTests = preg_grep('/^(-h$|--(help|version|list-|migrate-|generate-|warm-|atleast-|check-))/', $words);
    if (!$isPhpunit || $runsNoTests || getenv('COUNTERSIGN_COLLECTING') === $run) {
        return;
    }
    putenv("COUNTERSIGN_COLLECTING=$run");
    $_SERVER['COUNTERSIGN_COLLECTING'] = $_ENV['COUNTERSIGN_COLLECTING'] = $run;

    // Only one report is written, so the project's own is kept, and copied.
    $texts = [implode("\n", $words)];
    foreach (['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'] as $settings) {
        $texts[] = is_file($settings) ? preg_replace('/<!--.*?-->/s', '', file_get_contents($settings)) : '';
    }
    $asks = '/(?|--log-junit[=\n](.+)|<junit\s+outputFile="([^"]+)"|type="junit"\s+target="([^"]+)")/';
    $own = preg_match($asks, implode("\n", $texts), $found) ? $found[1] : null;
    $own = $own === null || $own[0] === '/' ? $own : getcwd() . "/$own";
    $report = __DIR__ . '/' . time() . '-' . getmypid();
    touch("$report.xml");

    $added = ['--log-junit', $own ?? "$report.xml"];
    $isSelecting = is_file(__DIR__ . '/filter');
    if ($isSelecting && !preg_grep('/^--filter/', $words)) {
        array_push($added, '--filter', file_get_contents(__DIR__ . '/filter'));
    }
    array_splice($_SERVER['argv'], 1, 0, $added);
    $_SERVER['argc'] = count($_SERVER['argv']);

    $pid = getmypid();
    register_shutdown_function(static function () use ($own, $report, $isSelecting, $pid, $run) {
        if (getmypid() !== $pid) {
            return;
        }
        $error = error_get_last();
        clearstatcache();
        if ($own !== null && is_file($own) && filemtime($own) >= filemtime("$report.xml")) {
            copy($own, "$report.xml");
        }
        clearstatcache();
        $isFatal = ($error['type'] ?? 0) & (E_ERROR | E_PARSE | E_COMPILE_ERROR);
        if ($isFatal && filesize("$report.xml") === 0) {
            $message = substr($error['message'], 0, 2000);
            $test = ['name' => '', 'outcome' => 'failed', 'message' => $message, 'unloaded' => true];
            $record = ['runner' => 'phpunit', 'test' => $test, 'finished' => true];
            file_put_contents("$report.jsonl", json_encode($record, JSON_PARTIAL_OUTPUT_ON_ERROR) . "\n");
            unlink("$report.xml");
        }
        if ($isSelecting && is_file("$run/confined")) {
            // Registered now, it runs after the project's own functions.
            register_shutdown_function(static function () {
                exit(0);
            });
        }
    });
})();
