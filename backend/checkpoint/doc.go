// Package checkpoint records what Dus writes to a project, and reverts exactly that.
//
// A Recorder saves a path's content before each write by a file tool or a command, and notes what the
// write left there. Where the operating system does not report a command's writes, it compares snapshots
// instead, and marks the result as uncertain. The entries of one turn form a Record. A Plan reverts
// records on top of the files as they are now, and applying it writes a record too, so it can be reverted in turn.
//
// All types are safe for concurrent use, also by several processes. Records are append-only files with one
// writer each, and contents are immutable files named by their hash, so no reader or writer holds a lock
// on the store, and a suspended process blocks no other.
package checkpoint
