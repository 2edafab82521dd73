// Package released has only tests. They hold what the release offers, so that scripts, programs and files made for
// it keep working. Anything may be added; to remove or change something fails a test.
//
// The files testdata/*.facts, migrated.json, restacked.json and backups/* were written by the release's binary.
// To check another binary, or to add its facts at the next release:
//
//	go test ./internal/released -binary /path/to/stack-doctor [-record]
package released
