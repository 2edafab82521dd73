package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const largeState = 10_000_000

var stateLarge = Check{
	ID: checkid.StateLarge, Severity: Note,
	Summary: "the state is very large",
	Meaning: "Its resources take 10 MB or more in this file. The finding names the types that take the most.",
	Effect:  "Each preview and update reads all of it, and an update may write all of it again at each step.",
	Advice: "The command `list --sort size` has the size of each resource, and `show` that of each property. " +
		"Keep large content in files or assets, or split the stack. Do not cut values out of the state.",
	run: reportLargeState,
}

// A typeSize is what the resources of one type take.
type typeSize struct {
	bytes, count int
	largest      *snapshot.Resource
}

func reportLargeState(p *pass) {
	total := len(p.Section("resources").Raw)
	if total < largeState || len(p.Resources) == 0 {
		return
	}
	byType := map[string]typeSize{}
	for _, r := range p.Resources {
		size := byType[r.Type]
		if size.largest == nil || len(r.Entry.Raw) > len(size.largest.Entry.Raw) {
			size.largest = r
		}
		byType[r.Type] = typeSize{size.bytes + len(r.Entry.Raw), size.count + 1, size.largest}
	}
	sizes := slices.SortedFunc(maps.Values(byType), func(a, b typeSize) int {
		return cmp.Or(b.bytes-a.bytes, a.largest.Index-b.largest.Index)
	})
	var parts []string
	for i, size := range sizes[:min(len(sizes), 3)] {
		if i == 0 || size.bytes > total/20 {
			parts = append(parts, p.describeSize(size))
		}
	}
	p.report(place{offset: p.Section("resources").Offset}, Finding{
		Message: fmt.Sprintf("the resources take %s: %s", words.Size(total), strings.Join(parts, "; ")),
	})
}

// describeSize looks into only the largest resource of a type, which keeps the check quick.
func (p *pass) describeSize(size typeSize) string {
	r := size.largest
	text := fmt.Sprintf("%s in %s of %s", words.Size(size.bytes), words.Count(size.count, "resource"), r.Type)
	var path property.Path
	most := 0
	for _, side := range []string{"inputs", "outputs"} {
		for key, value := range r.At(property.Keys(side)).Members() {
			if len(value.Raw) > most {
				path, most = property.Keys(side, key), len(value.Raw)
			}
		}
	}
	if path == nil {
		return text
	}
	return fmt.Sprintf("%s (%s has %s in %s)", text, r.Parts.Name, words.Size(most), p.mask.Path(path))
}
