package snapshot

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

func listOf(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func isPast(err error, limitOf string) bool {
	limit, isLimit := errors.AsType[*jsonscan.LimitError](err)
	return isLimit && strings.HasPrefix(limit.Of, limitOf)
}

func TestTooManyResourcesAreNeitherReadNorSalvaged(t *testing.T) {
	for section, read := range map[string]func([]byte) (*Snapshot, error){
		"resources": Salvage, "pending_operations": Parse,
	} {
		text := `{"version":3,"deployment":{"` + section + `":` + listOf(`{}`, MaxResources+1) + `}}`
		if _, err := read([]byte(text)); !isPast(err, "resources") {
			t.Errorf("%s: the error is %v", section, err)
		}
	}
}

func TestOneEntryIsNotReadPastALimit(t *testing.T) {
	for field, limitOf := range map[string]string{
		`"dependencies":` + listOf(`1`, 100):                        "malformed values",
		`"dependencies":` + listOf(`"u"`, 100):                      "links",
		`"propertyDependencies":{"a":` + listOf(`"u"`, 100) + `}`:   "links",
		`"inputs":{"a":` + listOf(`{"a":1,"a":2}`, 100) + `},"x":1`: "links",
	} {
		text := `{` + field + `, and no JSON from here on`
		rd := newReader(jsonscan.NewScanner(text, 0), text, LatestVersion)
		rd.counts = counts{links: maxLinks - 10, faults: maxFaults - 10}
		if rd.resource(); !isPast(rd.Err(), limitOf) {
			t.Errorf("%.40s: the error is %v", field, rd.Err())
		}
	}
}

// The readers of a large state share a limit, so they must neither pass it together nor refuse less than it.
func TestALimitIsExactWithAnyNumberOfReaders(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	const before = MaxResources - 1000
	for n, isRefused := range map[int]bool{1000: false, 1001: true} {
		text := listOf(`{"urn":"u"}`, n)
		for _, smallestBatch := range []int{100, jsonscan.MaxSize} {
			rd := newReader(jsonscan.NewScanner(text, 0), text, LatestVersion)
			rd.counts.resources = before
			if read := rd.resources(smallestBatch); (rd.Err() != nil) != isRefused || !isRefused && len(read) != n {
				t.Errorf("of %d, %d were read in batches of %d bytes: %v", n, len(read), smallestBatch, rd.Err())
			}
		}
	}
}

func TestALongListOutsideTheResourcesIsRefused(t *testing.T) {
	list := listOf(`{}`, maxSectionItems+1)
	for _, section := range []string{`"snippets":` + list, `"manifest":{"plugins":` + list + `}`} {
		if _, err := Parse([]byte(`{"version":3,"deployment":{` + section + `}}`)); !isPast(err, "items") {
			t.Errorf("%.20s: the error is %v", section, err)
		}
	}
}
