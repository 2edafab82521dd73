package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// sighting is one type as one major version has it.
type sighting struct {
	major  int
	fields []catalog.Field
}

func (s sighting) field(input string) (catalog.Field, bool) {
	i := slices.IndexFunc(s.fields, func(f catalog.Field) bool { return f.Input == input })
	if i < 0 {
		return catalog.Field{}, false
	}
	return s.fields[i], true
}

// buildRows returns the table's sorted lines. The SDKs of each provider must come oldest first.
func buildRows(sdks []sdk, exceptions []exception) ([]string, error) {
	history := map[string][]sighting{}
	used := make([]bool, len(exceptions))
	for _, s := range sdks {
		types := map[string][]catalog.Field{}
		for _, r := range s.resources {
			fields := s.rule(r, s.resources)
			for i, e := range exceptions {
				if e.matches(r, s.major) {
					fields = e.apply(r, fields)
					used[i] = true
				}
			}
			types[r.token] = fields
		}
		addUnversioned(types, s.resources)
		for token, fields := range types {
			history[token] = append(history[token], sighting{s.major, fields})
		}
	}

	var stale []error
	for i, e := range exceptions {
		if !used[i] {
			stale = append(stale, fmt.Errorf("exception: no SDK has %s with the optional string input %s", e.token,
				strings.TrimSuffix(e.input+" and "+e.disabledBy, " and ")))
		}
	}
	if len(stale) > 0 {
		return nil, errors.Join(stale...)
	}
	return formatRows(history), nil
}

// addUnversioned lets the newest API version stand for an azure-native type that has no default version.
func addUnversioned(types map[string][]catalog.Field, sorted []resource) {
	for _, r := range slices.Backward(sorted) {
		base := catalog.Unversioned(r.token)
		if _, ok := types[base]; !ok {
			types[base] = types[r.token]
		}
	}
}

func formatRows(history map[string][]sighting) []string {
	var rows []string
	for token, sightings := range history {
		if base := catalog.Unversioned(token); base != token && agrees(sightings, merge(history[base])) {
			continue
		}
		fields := merge(sightings)
		if len(fields) == 0 {
			rows = append(rows, token)
		}
		for _, f := range fields {
			rows = append(rows, catalog.FormatRow(token, f))
		}
	}
	slices.Sort(rows)
	return rows
}

// agrees reports whether the fields name exactly the inputs that each sighting has.
func agrees(sightings []sighting, fields []catalog.Field) bool {
	for _, s := range sightings {
		active := 0
		for _, f := range fields {
			if s.major < f.Since || (f.Until != 0 && s.major > f.Until) {
				continue
			}
			if _, ok := s.field(f.Input); !ok {
				return false
			}
			active++
		}
		if active != len(s.fields) {
			return false
		}
	}
	return true
}

// merge returns one field per input that any major autonames.
func merge(sightings []sighting) []catalog.Field {
	var fields []catalog.Field
	seen := map[string]bool{}
	for last, s := range slices.Backward(sightings) {
		for _, f := range s.fields {
			if seen[f.Input] {
				continue
			}
			seen[f.Input] = true
			if last < len(sightings)-1 {
				if s.major == 0 {
					continue // Until cannot say 0, and a miss is better than a false alarm on later majors
				}
				f.Until = s.major
			}
			fields = append(fields, extendBack(f, sightings[:last+1]))
		}
	}
	return fields
}

// extendBack folds into f the unbroken run of earlier majors that autoname it too.
func extendBack(f catalog.Field, sightings []sighting) catalog.Field {
	for i, s := range slices.Backward(sightings) {
		earlier, ok := s.field(f.Input)
		if !ok {
			f.Since = sightings[i+1].major
			break
		}
		f.DisabledBy = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.DisabledBy, earlier.DisabledBy))))
	}
	return f
}
