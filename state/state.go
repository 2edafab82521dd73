// Package state loads a Pulumi state from the bytes of a file, and gives them back ready for import.
// It does no I/O, and needs no passphrase, login or plugin.
package state

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// A State is one loaded state. It never changes, and is safe for concurrent use.
type State snapshot.Handle

// Parse loads a `pulumi stack export` or a DIY backend's checkpoint. It takes gzip, zstd, UTF-16, a byte
// order mark, and messages above or below the JSON. A damaged resource is no error: package doctor reports it.
//
// The State keeps data, which the caller must not change afterwards.
func Parse(data []byte) (*State, error) {
	parsed, err := snapshot.Parse(data)
	if err != nil {
		return nil, err
	}
	return (*State)(parsed.Handle()), nil
}

// Export returns the state as plain UTF-8 JSON that `pulumi stack import` accepts. An export comes back
// byte for byte. A state without resources is an error, because importing it would empty a stack.
func (s *State) Export() ([]byte, error) {
	export, err := snapshot.Of(s).Export()
	return append([]byte(nil), export...), err
}
