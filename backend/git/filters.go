package git

import (
	"context"
	"errors"
	"strings"
)

// Unfiltered runs a command that reads or writes files, with every filter that the repository or the user configured turned off.
func (r Repository) Unfiltered(ctx context.Context, arguments ...string) ([]byte, error) {
	return r.runUnfiltered(ctx, nil, "", arguments)
}

func (r Repository) runUnfiltered(ctx context.Context, env []string, input string, arguments []string) ([]byte, error) {
	keys, _ := r.run(ctx, env, "", []string{"config", "--null", "--name-only", "--get-regexp", `^filter\.`}) // It fails if there are none.
	var overrides []string
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if strings.Contains(key, "=") {
			return nil, errors.New("the repository has a filter that cannot be turned off")
		} else if key != "" {
			overrides = append(overrides, "-c", key+"=")
		}
	}
	return r.run(ctx, env, input, append(overrides, arguments...))
}
