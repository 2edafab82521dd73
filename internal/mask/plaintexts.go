package mask

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/jsontext"
	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// shortestPart is the length from which a secret is also looked for inside other text.
// Shorter ones would turn up by chance.
const shortestPart = 6

// plaintexts are the strings in the secrets of a --show-secrets export, which may recur anywhere in it.
type plaintexts struct {
	texts   map[string]bool
	lengths map[string][]int // by their first shortestPart bytes
}

func collectPlaintexts(states []*snapshot.Snapshot) *plaintexts {
	p := &plaintexts{map[string]bool{}, map[string][]int{}}
	for _, s := range states {
		if s == nil {
			continue
		}
		for _, r := range s.All {
			for _, mark := range r.Marks {
				if mark.Kind != jsontext.Special {
					continue
				}
				// Some providers wrap their whole copy of the inputs; only the secrets inside it are the user's.
				wrapper := int(mark.Start) == r.Outputs.Get("__inputs").Offset
				p.add(r.Marked(mark).Plaintext(), !wrapper)
			}
		}
	}
	return p
}

func (p *plaintexts) add(v property.Value, secret bool) {
	if text := v.Text(); secret && text != "" {
		p.texts[text] = true
		if len(text) >= shortestPart && !slices.Contains(p.lengths[text[:shortestPart]], len(text)) {
			p.lengths[text[:shortestPart]] = append(p.lengths[text[:shortestPart]], len(text))
		}
	}
	if v.IsSecret() {
		p.add(v.Plaintext(), true)
		return
	}
	for step, child := range v.Children() {
		if step.Key != sig.Key {
			p.add(child, secret)
		}
	}
}

func (p *plaintexts) occursIn(text string) bool {
	if len(p.texts) == 0 {
		return false
	}
	for start := 0; start+shortestPart <= len(text); start++ {
		for _, length := range p.lengths[text[start:start+shortestPart]] {
			if start+length <= len(text) && p.texts[text[start:start+length]] {
				return true
			}
		}
	}
	return p.texts[text]
}
