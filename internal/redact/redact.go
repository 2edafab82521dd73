// Package redact makes a copy of a state, and of its preview, that can be shared and still shows the fault.
//
// It keeps by allow list (allow.go). A survey first learns what bears on texts elsewhere: logical names, secrets and
// times (survey.go). The walk (walk.go) then copies only punctuation, white space and literals, and replaces every key,
// string and number as its place in the format asks (place.go). So order, duplicate keys and wrong types all stay.
//
// A text that is like a name is replaced word by word (words.go), which keeps the relations within URNs, ARNs and
// generated names. Any other becomes one opaque stand-in (opaque.go). text.go chooses between the two.
package redact

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Options say what to redact beside the state, and what to keep. The zero value is fine.
type Options struct {
	Preview *Preview
	// KeepNames keeps the words of logical names.
	KeepNames bool
	// Map has the copy come with the way back.
	Map bool
	// Write, if set, gets the copy once that is known to load, while it is scanned. Its error ends Redact.
	Write func(*Copy) error
}

// A Copy is a redacted state with what goes with it. Preview and Map are nil unless they were asked for.
type Copy struct {
	State, Preview, Map []byte
	Kept                Kept
	// Findings counts those of the original. Differences are the checks that find something else in the copy.
	Findings    int
	Differences []string
	// Messages counts the preview's errors and warnings, of which at most a phrase is left.
	Messages int
}

// Kept is what the copy has of the allow lists.
type Kept struct {
	Packages []string
	// Trusted are the types that no list has, and that were kept as custom resources of a public package.
	Trusted              []string
	Types, PropertyNames int
}

// A redactor gives the stand-ins of one copy.
type redactor struct {
	*survey
	words  *wordTable
	times  map[string]string
	magics map[string]string // the right magic of the original's manifest, to that of the copy's

	stateSignatures signatures

	standIns memo[string]
	scalars  memo[string] // as JSON, by the original's JSON
	keys     memo[copiedKey]
	// originals is the way back, by stand-in. It is nil if that is not wanted.
	originals map[string]string

	keptPackages, keptTypes, trustedTypes, keptKeys set
}

// Redact makes a copy under a new random key, which it throws away.
func Redact(s *snapshot.Snapshot, options Options) (*Copy, error) {
	if s.Redacted {
		return nil, errors.New("it is a redacted copy already")
	}
	findings := beginScan(s)
	return newRedactor(s, options).copy(s, findings, options)
}

func newRedactor(s *snapshot.Snapshot, options Options) *redactor {
	found := newSurvey()
	stateSignatures := found.read(s.Document().Raw, false)
	found.readPlaces(s)
	if options.Preview != nil {
		for _, document := range options.Preview.documents {
			found.read(document, false)
		}
	}
	r := &redactor{
		survey: found, words: newWordTable(found.names, options.KeepNames), times: rankTimes(found.times),
		stateSignatures: stateSignatures,
		keptPackages:    set{}, keptTypes: set{}, trustedTypes: set{}, keptKeys: set{},
	}
	if options.Map {
		r.originals = map[string]string{}
	}
	r.magics = map[string]string{}
	for key, version := range s.Section("manifest").Members() {
		if strings.EqualFold(key, "version") {
			r.magics[magicOf(version.Text())] = magicOf(r.standIn(place{role: versionText}, version.Text()))
		}
	}
	return r
}

func magicOf(version string) string { return apitype.ManifestV1{Version: version}.NewMagic() }

func (r *redactor) copy(s *snapshot.Snapshot, findings scan, options Options) (*Copy, error) {
	c := &Copy{State: r.state(s)}
	redacted, err := snapshot.Parse(c.State)
	if err != nil {
		return nil, fmt.Errorf("its copy does not load, which is a bug in stack-doctor: %w", snapshot.Cause(err))
	}
	if !redacted.Redacted {
		return nil, errors.New("its copy is not marked as one, which is a bug in stack-doctor")
	}
	if options.Preview != nil {
		if c.Preview, err = r.preview(options.Preview); err != nil {
			return nil, err
		}
		c.Messages = options.Preview.countMessages()
	}
	c.Kept = Kept{r.keptPackages.sorted(), r.trustedTypes.sorted(), len(r.keptTypes), len(r.keptKeys)}
	if options.Map {
		c.Map = r.wayBack(s)
	}
	copyFindings := beginScan(redacted)
	if options.Write != nil {
		if err := options.Write(c); err != nil {
			return nil, err
		}
	}
	c.Findings, c.Differences = r.compare(findings, copyFindings)
	return c, nil
}

func (r *redactor) state(s *snapshot.Snapshot) []byte {
	document := s.Document()
	out := r.rewriteWith(r.stateSignatures, document.Raw, place{role: envelope})
	hasVersion := false
	for key := range document.Members() {
		if hasVersion = strings.EqualFold(key, "version"); hasVersion {
			break
		}
	}
	if !hasVersion { // a bare checkpoint
		out = append([]byte(`{"version":`+snapshot.RedactedVersion("")+","), out[1:]...)
	}
	return append(out, '\n')
}
