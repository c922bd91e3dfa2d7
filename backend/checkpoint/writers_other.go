//go:build !linux

package checkpoint

import "io/fs"

// Only Linux reports a command's opens, so no recorded file stays open on other systems.

func isOpenForWriting(location, fs.FileInfo) (isOpen, isKnown bool) { return false, true }

type closeWatcher struct{}

func (*closeWatcher) watch(location, fs.FileInfo) int32 { return 0 }
func (*closeWatcher) takeClose(int32) bool              { return false }
func (*closeWatcher) unwatch(int32)                     {}
func (*closeWatcher) close()                            {}
