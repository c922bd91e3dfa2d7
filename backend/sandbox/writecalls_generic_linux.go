//go:build !amd64

package sandbox

// sysRenameat is the number in the kernel's generic table, which arm64 uses.
const sysRenameat = 38

// The generic table has no call that predates directory descriptors.
var legacyWriteSyscalls map[uint32]writeSyscall
