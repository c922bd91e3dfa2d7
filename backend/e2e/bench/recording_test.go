//go:build linux

package bench

import (
	"os/exec"
	"strings"
	"testing"

	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

// workload is a real command that runs outside Duscode and as a recorded step, each time with warm caches.
type workload struct {
	name string
	// setup runs once as the real user, with the checkout's path in $CHECKOUT. reset runs before each measurement.
	setup, reset, command string
}

const (
	copyFrontend   = `git -C "$CHECKOUT/frontend" archive HEAD | tar x`
	downloadDjango = "pip download -q -d wheels django==5.2"
	unpackDjango   = "python3 -m zipfile -e wheels/[Dd]jango*.whl django"
)

var workloads = []workload{
	{"npm ci, 259 packages", copyFrontend, "rm -rf node_modules", "npm ci --prefer-offline --no-audit --no-fund"},
	{"pip install Django", downloadDjango, "rm -rf .venv; python3 -m venv .venv", ".venv/bin/pip install -q --no-index -f wheels django"},
	{"vite build", copyFrontend + "; npm ci", "true", "npx vite build"},
	{"vitest", copyFrontend + "; npm ci", "true", "npx vitest run"},
	{
		"go test, go-cmp", `cp -r "$(cd "$CHECKOUT" && go list -m -f '{{.Dir}}' github.com/google/go-cmp)/." .; chmod -R u+w .`,
		"true", "go test -count=1 -vet=off ./... || true",
	},
	{
		"make, Brotli", "pip download -q --no-binary :all: --no-build-isolation --no-deps brotli==1.1.0; tar xf *.tar.gz --strip-components 1",
		"true", "make -B -j2 CFLAGS=-Ic/include $(ls c/*/*.c | sed 's/c$/o/')",
	},
	{"Unpack Django, 3,700 files", downloadDjango, "rm -rf django", unpackDjango},
	{"Delete those files", downloadDjango, unpackDjango, "rm -r django"},
}

func BenchmarkRecording(b *testing.B) {
	report := newTable(b, "Command", "Outside, ms", "Recorded, ms", "Ratio")
	for _, work := range workloads {
		b.Run(work.name, func(b *testing.B) {
			world := e2etest.New(b)
			world.UseRegistries()
			setup := exec.Command("sh", "-ec", "CHECKOUT=$1; git init -q; "+work.setup, "sh", e2etest.InCheckout("."))
			setup.Dir = world.Project
			requireSuccess(b, setup)

			var outside, recorded []float64
			for range runs + 1 { // The first fills the caches.
				requireSuccess(b, world.Command("sh", "-c", work.reset))
				outside = append(outside, timeOnce(func() { requireSuccess(b, world.Command("sh", "-c", work.command)) }))
				requireSuccess(b, world.Command("sh", "-c", work.reset))
				recorded = append(recorded, timeRecorded(b, world, work.command))
			}
			report.add(work.name, median(outside[1:]), median(recorded[1:]), ratio(median(recorded[1:])/median(outside[1:])))
		})
	}
}

func requireSuccess(b *testing.B, cmd *exec.Cmd) {
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// timeRecorded returns the time from the model's reply to its next request. An earlier step has started the sandbox.
func timeRecorded(b *testing.B, world *e2etest.World, command string) float64 {
	earlier := len(world.Model.Requests())
	world.Model.Push(e2etest.Shell("true"), e2etest.Shell(command), modeltest.Say("Done."))
	result := world.Run("--model=anthropic/claude-sonnet-5-5", "Go").Finish()
	steps := gaps(world.Model.Requests()[earlier:])
	if result.Code != 0 || strings.Contains(steps[1].text, "Exit code") {
		b.Fatal(result)
	}
	return steps[1].millis
}
