package fence_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"duscode/backend/fence"
)

var sourcePath = flag.String("source", "mask.go", "the file that BenchmarkMask repeats")

func manySecrets() (secrets []fence.Secret) {
	for i := range 200 {
		sum := sha256.Sum256(fmt.Append(nil, i))
		secrets = append(secrets, fence.Secret{Name: fmt.Sprint("KEY_", i), Value: base64Of(string(sum[:30]))})
	}
	return secrets
}

func sourceCode(b *testing.B, size int) string {
	code, err := os.ReadFile(*sourcePath)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(size))
	return strings.Repeat(string(code), size/len(code)+1)[:size]
}

func BenchmarkNewMasker(b *testing.B) {
	secrets := manySecrets()
	for b.Loop() {
		fence.NewMasker(secrets)
	}
}

func BenchmarkMask(b *testing.B) {
	for _, count := range []int{1, 200} {
		b.Run(fmt.Sprint(count, " known"), func(b *testing.B) {
			m, text := fence.NewMasker(manySecrets()[:count]), sourceCode(b, 1<<20)
			for b.Loop() {
				m.Mask(text)
			}
		})
	}
}

func BenchmarkPlanted(b *testing.B) {
	prose := strings.Join(ordinarySentences, " ")
	text := strings.Repeat(prose+" ", 60_000/len(prose))
	for b.Loop() {
		fence.Planted(text)
	}
}
