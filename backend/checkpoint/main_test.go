package checkpoint_test

import (
	"flag"
	"testing"

	"duscode/backend/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.RunHelper()
	_ = flag.Set("rapid.seed", "1") // the command line still overrides it
	_ = flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", "40")
	m.Run()
}
