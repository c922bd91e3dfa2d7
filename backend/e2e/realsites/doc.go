// Package realsites measures the website rules on real applications and real forms, through the built dus.
// Its tests run only under `scripts/safety sites`, which installs the applications.
package realsites
