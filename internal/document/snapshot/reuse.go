package snapshot

// An edit leaves most entries as they are, so the parser of its result copies those instead of reading them. The
// splices only say where to expect an entry. It is copied if the text there is the same, byte for byte, and is
// read otherwise. So the result is that of a fresh parse, whatever the editor has done.

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// expected holds entries by their offset in an edited text.
type expected map[int]*Resource

// expectAfter returns where the splices, which must be sorted, leave the entries that can be copied.
func (s *Snapshot) expectAfter(splices []property.Splice) expected {
	entries := make(expected, len(s.Resources))
	shift := 0
	for _, r := range s.Resources {
		for len(splices) > 0 && splices[0].End <= r.Entry.Offset {
			shift += len(splices[0].Text) - (splices[0].End - splices[0].Start)
			splices = splices[1:]
		}
		// A copy shares strings with the text that it was first read from. If that could be any edit's result,
		// a long migration would keep them all in memory.
		isOfFirstText := !s.isEdited || r.original != nil
		isUntouched := len(splices) == 0 || splices[0].Start >= r.Entry.End()
		if isOfFirstText && isUntouched && len(r.Faults) == 0 {
			entries[r.Entry.Offset+shift] = r
		}
	}
	return entries
}

// entry reads an element of the list of resources.
func (rd *reader) entry() *Resource {
	start := rd.Offset()
	old := rd.expected[start]
	if old == nil || !strings.HasPrefix(rd.text[start:], old.Entry.Raw) {
		return rd.resource()
	}
	r := old.copyAt(rd.text, start)
	rd.Skip(r.Entry.End())
	rd.count(countsOf(r))
	return r
}

// copyAt returns the entry as a reader would find it at an offset of another text.
func (r *Resource) copyAt(text string, offset int) *Resource {
	c, shift := *r, offset-r.Entry.Offset
	c.first, c.nextCopy, c.live = nil, nil, nil
	if c.original == nil {
		c.original = r
	}
	for _, v := range []*property.Value{
		&c.Entry, &c.Inputs.Value, &c.Outputs.Value, &c.Trigger, &c.InitErrors, &c.SecretOutputs,
	} {
		if v.Exists() {
			*v = property.Span(text, v.Offset+shift, v.End()+shift)
		}
	}
	c.Links, c.Marks = slices.Clone(r.Links), slices.Clone(r.Marks)
	for i := range c.Links {
		c.Links[i].Offset += int32(shift)
	}
	for i := range c.Marks {
		c.Marks[i].Start += int32(shift)
		c.Marks[i].End += int32(shift)
	}
	return &c
}

// HasTextOf reports whether an entry of an edited state is the same as an older one, byte for byte.
func (r *Resource) HasTextOf(old *Resource) bool {
	return r.original == old || r.Entry.Raw == old.Entry.Raw
}
