package fence_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duscode/backend/fence"
)

var corpusDir = flag.String("corpus", "", "a directory of source code for BenchmarkCorpus")

// BenchmarkCorpus masks every text file under -corpus, prints each line that changes, and checks that each file can be restored.
func BenchmarkCorpus(b *testing.B) {
	if *corpusDir == "" {
		b.Skip("pass -corpus DIR")
	}
	texts := map[string]string{}
	var byteCount, lineCount int
	err := filepath.WalkDir(*corpusDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.IndexByte(content, 0) < 0 {
			texts[path] = string(content)
			byteCount, lineCount = byteCount+len(content), lineCount+bytes.Count(content, []byte("\n"))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	m := fence.NewMasker(nil)
	for path, text := range texts {
		masked := m.Mask(text)
		if masked == text {
			continue
		}
		if restored, err := m.Restore(masked, text); restored != text {
			b.Errorf("%s is not restored: %v", path, err)
		}
		for line := range strings.Lines(text) {
			if !strings.Contains(masked, line) {
				fmt.Printf("%s: %.200s\n", strings.TrimPrefix(path, *corpusDir), strings.TrimSpace(line))
			}
		}
	}
	b.SetBytes(int64(byteCount))
	for b.Loop() {
		for _, text := range texts {
			m.Mask(text)
		}
	}
	b.ReportMetric(float64(len(texts)), "files")
	b.ReportMetric(float64(lineCount), "lines")
}
