"""Django's test command runs on unittest. This starts that listener before Django looks for tests,
so that only the selected ones are loaded, and only their databases are made."""
import countersign_run as run


def begin_early(module):
    import countersign_unittest_startup as unittest_listener
    build = module.DiscoverRunner.build_suite

    def build_suite(self, *args, **named):
        unittest_listener.begin("django")
        return build(self, *args, **named)

    module.DiscoverRunner.build_suite = build_suite


run.when_imported("django.test.runner", begin_early)
