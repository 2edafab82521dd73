package redact

import (
	"maps"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

const mapWarning = "This file holds the original names, IDs and values of a redacted state. Do not share it."

// record adds a text to the way back, unless it is a secret or a credential.
func (r *redactor) record(at place, original, standIn string) {
	if r.originals != nil && original != standIn && !at.secret && !r.hidden[original] {
		r.originals[standIn] = original
	}
}

// wayBack returns the originals by their stand-ins, as JSON. Reports show the parts of URNs alone, so it has those too.
func (r *redactor) wayBack(s *snapshot.Snapshot) []byte {
	for _, entry := range s.All {
		was, is := entry.Parts, snapshot.URN(r.standIn(place{role: urnText}, string(entry.URN))).Parts()
		r.record(place{}, was.Stack, is.Stack)
		r.record(place{}, was.Project, is.Project)
		r.record(place{}, was.Name, is.Name)
	}
	masker := mask.New(s) // a readable text may have a secret inside
	out := []byte("{\n  \"warning\": " + jsonscan.Quote(mapWarning) + ",\n  \"originals\": {")
	for i, standIn := range slices.Sorted(maps.Keys(r.originals)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, "\n    "+jsonscan.Quote(standIn)+": "+jsonscan.Quote(masker.Text(r.originals[standIn]))...)
	}
	return append(out, "\n  }\n}\n"...)
}
