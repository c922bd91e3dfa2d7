//go:build linux

package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
)

// scripted is a `dus run` that has ended.
type scripted struct {
	start, total, megabytes float64
	steps                   []outcome
}

func runScript(b *testing.B, world *e2etest.World, turns ...modeltest.Turn) (s scripted) {
	earlier := len(world.Model.Requests())
	world.Model.Push(append(turns, modeltest.Say("Done."))...)
	began := time.Now()
	s.megabytes = runForPeak(b, world, world.DusCommand("run", "--model=anthropic/claude-sonnet-5-5", "Use http://pages.example"))
	requests := world.Model.Requests()[earlier:]
	s.start, s.total, s.steps = millis(requests[0].Arrived.Sub(began)), millis(time.Since(began)), gaps(requests)
	return s
}

// last returns the time of the last step, whose result must hold a text.
func (s scripted) last(b *testing.B, shows string) (milliseconds, megabytes float64) {
	step := s.steps[len(s.steps)-1]
	if !strings.Contains(step.text, shows) {
		b.Fatalf("no %q in:\n%.1500s", shows, step.text)
	}
	return step.millis, s.megabytes
}

func numbered(lines int, word string) string {
	return repeat(lines, func(i int) string { return fmt.Sprintf("export const %s%07d = compute(rate, total, tax);\n", word, i) })
}

func plantFiles(world *e2etest.World, count int) {
	for i := range count {
		world.WriteFile(fmt.Sprintf("p%d/q%d/f%d.go", i/1000, i/20, i), strings.Repeat(fmt.Sprintf("func handler%d(w Writer, r *Request) error { return render(w) }\n", i), 1+i%50))
	}
}

func servePage(b *testing.B, world *e2etest.World, rows int) {
	page := "<!doctype html><h1>Orders</h1>" + repeat(rows, func(i int) string {
		return fmt.Sprintf(`<p>Order %07d is <b>open</b>, and waits for <a href="/people/%d">its customer</a>. <button>Edit</button>`, i, i)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	b.Cleanup(server.Close)
	world.Setenv("HTTP_PROXY=" + server.URL)
}

type measurement func() (milliseconds, megabytes float64)

// Each input is prepared at a size, and at a tenth of it.
var inputs = []struct {
	name    string
	size    int
	prepare func(b *testing.B, world *e2etest.World, size int) measurement
}{
	{"read_file, the end of 1,000,000 lines (50 MB)", 1_000_000, func(b *testing.B, world *e2etest.World, size int) measurement {
		world.WriteFile("big.js", numbered(size, "value"))
		return func() (float64, float64) {
			return runScript(b, world, modeltest.Call("read_file", object{"path": "big.js", "offset": size})).last(b, fmt.Sprint(size-1))
		}
	}},
	{"write_file, a diff of 5,000 lines", 5_000, func(b *testing.B, world *e2etest.World, size int) measurement {
		return func() (float64, float64) {
			world.WriteFile("a.js", numbered(size, "old"))
			return runScript(b, world, modeltest.Call("read_file", object{"path": "a.js"}), modeltest.Call("write_file", object{"path": "a.js", "content": numbered(size, "new")})).last(b, "a.js")
		}
	}},
	{"web_fetch, a page of 18,000 paragraphs (2 MB)", 18_000, func(b *testing.B, world *e2etest.World, size int) measurement {
		servePage(b, world, size)
		return func() (float64, float64) {
			return runScript(b, world, modeltest.Call("web_fetch", object{"url": "http://pages.example/"})).last(b, "# Orders")
		}
	}},
	{"A look with a screenshot, 18,000 paragraphs", 18_000, func(b *testing.B, world *e2etest.World, size int) measurement {
		servePage(b, world, size)
		look := modeltest.Call("browser", `{"steps":[{"action":"look"}]}`)
		return func() (float64, float64) {
			return runScript(b, world, modeltest.Call("open_url", object{"url": "http://pages.example/"}), look, look).last(b, "Orders")
		}
	}},
	{"shell, 1 MB of output masked for 200 secrets", 200, func(b *testing.B, world *e2etest.World, size int) measurement {
		world.WriteFile(".env", repeat(size, func(i int) string { return fmt.Sprintf("API_KEY_%d=sk-%x\n", i, uint64(i+1)*0x9E3779B97F4A7C15) }))
		world.WriteFile("out.js", numbered(20_000, "value"))
		return func() (float64, float64) {
			return runScript(b, world, e2etest.Shell("true"), e2etest.Shell("cat out.js .env")).last(b, "[secret:API_KEY_")
		}
	}},
	{"Start to first request, with 20 MCP servers", 20, func(b *testing.B, world *e2etest.World, size int) measurement {
		server := e2etest.GitHubToolServer(b)
		for i := range size {
			world.AddServer(fmt.Sprint("server", i), server)
		}
		return func() (float64, float64) {
			run := runScript(b, world)
			return run.start, run.megabytes
		}
	}},
	{"A whole session of 1,000 steps", 1_000, func(b *testing.B, world *e2etest.World, size int) measurement {
		world.WriteFile("a.js", numbered(size, "value"))
		var steps []modeltest.Turn
		for i := range size {
			steps = append(steps, modeltest.Call("read_file", object{"path": "a.js", "offset": i + 1, "limit": 1}))
		}
		return func() (sum, megabytes float64) {
			defer world.Model.Forget()
			run := runScript(b, world, steps...)
			for _, step := range run.steps {
				sum += step.millis
			}
			return sum, run.megabytes
		}
	}},
}

func (m measurement) medians() (milliseconds, megabytes float64) {
	var times, peaks []float64
	for range runs {
		took, peak := m()
		times, peaks = append(times, took), append(peaks, peak)
	}
	return median(times), median(peaks)
}

func BenchmarkInputs(b *testing.B) {
	report := newTable(b, "Large input", "ms", "At a tenth, ms", "Growth", "Peak MB", "At a tenth, MB")
	for _, input := range inputs {
		b.Run(input.name, func(b *testing.B) {
			small, smallPeak := input.prepare(b, e2etest.New(b), input.size/10).medians()
			large, largePeak := input.prepare(b, e2etest.New(b), input.size).medians()
			report.add(input.name, large, small, ratio(large/small), largePeak, smallPeak)
		})
	}
}

func BenchmarkProject(b *testing.B) {
	report := newTable(b, "Files", "search, ms", "ripgrep, ms", "Ratio", "The project's first edit, ms", "Stored for it, KB",
		"A later turn's first edit, ms", "Its first command, ms", "A further command, ms", "Peak MB")
	for _, count := range []int{100, 10_000, 100_000} {
		world, edits := e2etest.New(b), 0
		plantFiles(world, count)
		// The pause stands for the model's first reply.
		after := func(turn modeltest.Turn) modeltest.Turn {
			return modeltest.Func(func(modeltest.Request) modeltest.Turn { time.Sleep(2 * time.Second); return turn })
		}
		edit := func() (float64, float64) {
			edits++
			return runScript(b, world, after(modeltest.Call("write_file", object{"path": fmt.Sprint("new", edits), "content": "a"}))).last(b, "new")
		}
		first, _ := runScript(b, world, modeltest.Call("write_file", object{"path": "new", "content": "a"})).last(b, "new")
		usage, err := world.Command("du", "-sk", world.DuscodeHome+"/checkpoints").Output()
		must(b, err)
		later, peak := measurement(edit).medians()
		var searches, ripgreps, commands, further []float64
		for range runs {
			run := runScript(b, world, after(e2etest.Shell("echo one")), e2etest.Shell("echo two"), modeltest.Call("search", object{"pattern": `handler77\(`}))
			took, _ := run.last(b, "f77.go")
			searches, commands, further = append(searches, took), append(commands, run.steps[0].millis), append(further, run.steps[1].millis)
			ripgreps = append(ripgreps, timeOnce(func() {
				_, err := world.Command("rg", "--hidden", "-n", `handler77\(`, ".").Output()
				must(b, err)
			}))
		}
		report.add(count, median(searches), median(ripgreps), ratio(median(searches)/median(ripgreps)),
			first, strings.Fields(string(usage))[0], later, median(commands), median(further), peak)
		must(b, os.RemoveAll(world.Project))
	}
}

func BenchmarkSessionsAtOnce(b *testing.B) {
	report, home := newTable(b, "Sessions at once, in one Duscode folder", "Step, ms"), b.TempDir()
	for _, count := range []int{1, 5} {
		var running sync.WaitGroup
		steps := make([]float64, count)
		for i := range count {
			world := e2etest.New(b)
			world.Setenv("DUSCODE_HOME=" + home)
			world.DusCommand() // builds it, outside the time
			var turns []modeltest.Turn
			for step := range 100 {
				turns = append(turns, e2etest.Shell(fmt.Sprint("echo ", step)))
			}
			running.Go(func() { steps[i] = medianMillis(runScript(b, world, turns...).steps) })
		}
		running.Wait()
		report.add(count, slices.Max(steps))
	}
}
