package core

import (
	"maps"
	"slices"
	"time"
)

const (
	// keptOpen is how many of the sessions used last always stay loaded.
	keptOpen = 8
	// restBeforeEviction is far longer than any call holds on to a session.
	restBeforeEviction = time.Minute
)

// evict unloads the sessions used longest ago in which nothing runs. They load
// again from the log. The caller holds a.mu.
func (a *Agent) evict(now time.Time) {
	latestFirst := slices.SortedFunc(maps.Values(a.open), func(x, y *openSession) int { return y.used.Compare(x.used) })
	for _, open := range latestFirst[min(keptOpen, len(latestFirst)):] {
		if now.Sub(open.used) > restBeforeEviction && open.atRest() {
			delete(a.open, open.log.ID())
			a.closing.Go(open.close)
		}
	}
}

func (o *openSession) atRest() bool {
	if !o.mu.TryLock() {
		return false
	}
	defer o.mu.Unlock()
	return o.cancel == nil && !o.isOperating.Load() && (o.place == nil || !o.place.box.Busy())
}
