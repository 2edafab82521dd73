package fleet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// A Baseline is the findings that some stacks are known to have. Users keep its file, so every version must open.
type Baseline struct {
	Version  int             `json:"version"`
	Findings []BaselineEntry `json:"findings"`
}

const baselineVersion = 1

// A BaselineEntry stands for the findings of one check at one place. It has no message, as that may quote a value.
type BaselineEntry struct {
	baselineKey
	Severity string `json:"severity"`
	Count    int    `json:"count"`
}

type baselineKey struct {
	Stack string `json:"stack"`
	Check string `json:"check"`
	URN   string `json:"urn"`
	Path  string `json:"path"`
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// StablePath returns a finding's path without the indexes of lists, which change as other elements come and go.
func StablePath(f doctor.Finding) string { return listIndex.ReplaceAllString(f.Path, "[]") }

// entryOf keeps of a path only the field and the property. Below those are the keys of maps, which are the user's data.
func entryOf(r *Result, f doctor.Finding) BaselineEntry {
	key := baselineKey{r.FullName, f.Check, f.URN, pathStart.FindString(StablePath(f))}
	return BaselineEntry{key, f.Severity.String(), 1}
}

var pathStart = regexp.MustCompile(`^\w+(\.\w+)?`)

// passing are the checks whose findings come and go by themselves.
var passing = []string{checkid.LockHeld, checkid.IgnoreUnused}

// NewBaseline records the findings of a scan. Of several states of one stack it takes the higher counts.
func NewBaseline(results []*Result) *Baseline {
	counts := map[BaselineEntry]int{}
	for _, r := range results {
		own := map[BaselineEntry]int{}
		for _, f := range r.Findings {
			if entry := entryOf(r, f); !slices.Contains(passing, f.Check) {
				own[entry]++
				counts[entry] = max(counts[entry], own[entry])
			}
		}
	}
	b := &Baseline{Version: baselineVersion}
	for entry, count := range counts {
		entry.Count = count
		b.Findings = append(b.Findings, entry)
	}
	slices.SortFunc(b.Findings, func(x, y BaselineEntry) int {
		return cmp.Or(cmp.Compare(x.Stack, y.Stack), cmp.Compare(x.Check, y.Check), cmp.Compare(x.URN, y.URN),
			cmp.Compare(x.Path, y.Path), cmp.Compare(x.Severity, y.Severity))
	})
	return b
}

// Encode returns the file. It has a line for each entry, so that a review shows just those that come and go.
func (b *Baseline) Encode() []byte {
	lines := make([]string, len(b.Findings))
	for i, entry := range b.Findings {
		line, _ := json.Marshal(entry) // it has only texts and a number
		lines[i] = "\n    " + string(line)
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", b.Version, strings.Join(lines, ","))
}

// ErrNotBaseline is returned for a file that is something else.
var ErrNotBaseline = errors.New("it is not a baseline, as `stack-doctor scan --write-baseline` writes one")

// MayBeBaseline also holds for one that a merge has broken, which has to be written anew.
func MayBeBaseline(data []byte) bool {
	text, _ := jsonscan.Decode(data) // what cannot be decoded is none
	return baselineStart.MatchString(text)
}

var baselineStart = regexp.MustCompile(`^\s*\{\s*"version":\s*\d+,\s*"findings":`)

// ParseBaseline reads a baseline's file.
func ParseBaseline(data []byte) (*Baseline, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	if err := jsonscan.Check(text); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotBaseline, err)
	}
	scanner := jsonscan.NewScanner(text, 0)
	if scanner.LimitedValue(0, jsonscan.MaxItems); scanner.Err() != nil {
		return nil, scanner.Err()
	}
	b := &Baseline{}
	err = json.Unmarshal(jsonscan.Bytes(text), b)
	switch mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); {
	case b.Version > baselineVersion && b.Findings != nil:
		return nil, fmt.Errorf("it is a baseline of version %d, which needs a newer stack-doctor", b.Version)
	case isMismatch:
		return nil, fmt.Errorf("%w: it has a %s at %q", ErrNotBaseline, mismatch.Value, mismatch.Field)
	case err != nil || b.Version != baselineVersion || b.Findings == nil:
		return nil, ErrNotBaseline
	}
	for i, entry := range b.Findings {
		if _, isSeverity := config.ParseSeverity(entry.Severity); !isSeverity || entry.Check == "" || entry.Count < 1 {
			return nil, fmt.Errorf("its entry %d lacks a check, a count, or a severity of error, warning or note", i+1)
		}
	}
	return b, nil
}

// A Comparison is how a scan differs from a baseline, beyond its new findings.
type Comparison struct {
	// Gone are the entries of the scanned stacks that no finding needs any more, each with the count that is over.
	Gone []BaselineEntry
	// Unscanned are the baseline's stacks that the scan did not read.
	Unscanned []string
}

// Apply moves the findings that the baseline has to each result's Known. One that has become more severe is new.
func (b *Baseline) Apply(results []*Result) Comparison {
	byKey := map[baselineKey][]int{}
	for i, entry := range b.Findings {
		byKey[entry.baselineKey] = append(byKey[entry.baselineKey], i)
	}
	mostUsed := make([]int, len(b.Findings))
	for _, r := range results {
		for i, count := range b.setKnownApart(r, byKey) {
			mostUsed[i] = max(mostUsed[i], count)
		}
	}
	c := Comparison{Unscanned: b.Unscanned(results)}
	for i, entry := range b.Findings {
		entry.Count -= mostUsed[i]
		if _, isUnscanned := slices.BinarySearch(c.Unscanned, entry.Stack); !isUnscanned && entry.Count > 0 {
			c.Gone = append(c.Gone, entry)
		}
	}
	return c
}

// Unscanned returns, in order, the baseline's stacks that a scan did not read.
func (b *Baseline) Unscanned(results []*Result) (stacks []string) {
	isScanned := map[string]bool{}
	for _, r := range results {
		isScanned[r.FullName] = isScanned[r.FullName] || r.Err == nil
	}
	for _, entry := range b.Findings {
		if !isScanned[entry.Stack] {
			stacks = append(stacks, entry.Stack)
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks)
}

// setKnownApart returns how many findings each entry has taken. The most severe come first, and so choose first.
func (b *Baseline) setKnownApart(r *Result, byKey map[baselineKey][]int) (used map[int]int) {
	used = map[int]int{}
	var fresh []doctor.Finding
	for _, f := range r.Findings {
		candidates := byKey[entryOf(r, f).baselineKey]
		place := slices.IndexFunc(candidates, func(i int) bool {
			severity, _ := config.ParseSeverity(b.Findings[i].Severity)
			return severity >= f.Severity && used[i] < b.Findings[i].Count
		})
		if place < 0 {
			fresh = append(fresh, f)
			continue
		}
		used[candidates[place]]++
		r.Known = append(r.Known, f)
	}
	r.Findings = fresh
	return used
}
