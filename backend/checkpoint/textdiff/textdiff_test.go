package textdiff_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/checkpoint/textdiff"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line still overrides it
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func TestEachHunkAppliesAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var before, after string
		for i, change := range rapid.SliceOfN(rapid.IntRange(0, 12), 1, 60).Draw(t, "lines") {
			before += fmt.Sprintln(i)
			after += []string{"", fmt.Sprintln("new", i), fmt.Sprintln(i)}[min(change, 2)]
		}
		diff := textdiff.Compare([]byte(before), []byte(after))
		hunks := diff.Hunks()
		if string(diff.Apply(func(i int) bool { return i < len(hunks) })) != after {
			t.Fatalf("the %d hunks that are shown are not all", len(hunks))
		}
		for i, hunk := range hunks {
			growth := strings.Count(string(diff.Apply(func(other int) bool { return other == i })), "\n") - strings.Count(before, "\n")
			if growth != strings.Count(hunk.Text, "\n+")-strings.Count(hunk.Text, "\n-") {
				t.Fatalf("hunk %d is not what was shown:\n%s", i, hunk.Text)
			}
		}
	})
}

func TestManyChangesStaySeparateHunks(t *testing.T) {
	var before, after strings.Builder
	for i := range 70_000 {
		fmt.Fprintln(&before, i)
		if i%100 == 0 {
			after.WriteString("changed ")
		}
		fmt.Fprintln(&after, i)
	}
	diff := textdiff.Compare([]byte(before.String()), []byte(after.String()))
	if got := len(diff.Hunks()); got != 700 || string(diff.Apply(func(int) bool { return true })) != after.String() {
		t.Errorf("got %d hunks, want 700", got)
	}
}

func TestMergeKeepsEveryLineThatOnlyCurrentAdded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SliceOfN(rapid.SampledFrom([]string{"{\n", "}\n", "\n", "a\n", "b\n", "c\n", "d\r\n"}), 0, 30).Draw(t, "base")
		edit := func(author string) (text string) {
			for i, line := range base {
				added := fmt.Sprintln(author, i)
				text += []string{"", added, line + added, line}[min(rapid.IntRange(0, 20).Draw(t, author), 3)]
			}
			return text
		}
		target, current := edit("target"), edit("current")
		merged, hasConflict := textdiff.Merge([]byte(strings.Join(base, "")), []byte(target), []byte(current))
		count := strings.Count
		if count(string(merged), "target") != count(target, "target") || !hasConflict && count(string(merged), "current") != count(current, "current") {
			t.Fatalf("got %q", merged)
		}
	})
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		base, target, current, want string
		hasConflict                 bool
	}{
		{"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", false},
		{"a\nb\n", "a\n", "a\nb\nc\n", "a\nc\n", false},
		{"a\nb\n", "A\nb\n", "A\nb\n", "A\nb\n", false},
		{"a\nb\nc\n", "A\nb\nc\n", "x\nb\nC\n", "A\nb\nC\n", true},
		{"a\nb\nc\n", "c\n", "a\nx\nb\nc\n", "c\n", true},
		{"a\n", "a\nb\n", "a\nc\n", "a\nb\n", true},
		{"a\n", "A", "a\nb\n", "A", true},
		{"caf\xe9\r\nb\r\n", "caf\xe9\r\nB\r\n", "x\r\ncaf\xe9\r\nb\r\n", "x\r\ncaf\xe9\r\nB\r\n", false},
	} {
		if got, hasConflict := textdiff.Merge([]byte(c.base), []byte(c.target), []byte(c.current)); string(got) != c.want || hasConflict != c.hasConflict {
			t.Errorf("%+v: got %q, %v", c, got, hasConflict)
		}
	}
}

func TestOmitShared(t *testing.T) {
	got := textdiff.OmitShared([]byte("a\nb\nc\nd\n"), []byte("A\nb\nC\nd\n"), []byte("A\nb\nc\nother\n"))
	if want := "A\nb\nc\nd\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
