package redact

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// longestInteger is the number of digits that a float64 always holds exactly.
const longestInteger = 15

// number returns the JSON that the copy has for a number. A whole one has the stand-in of its digits as a text.
func (r *redactor) number(at place, raw string) string {
	isWhole := len(raw) <= longestInteger && madeOf(strings.TrimPrefix(raw, "-"), digits)
	var standIn string
	switch {
	case at.role == formatVersion && madeOf(raw, digits):
		return snapshot.RedactedVersion(raw)
	case at.role == count && isWhole:
		return raw
	case isWhole && !at.secret:
		standIn = r.words.replace(raw)
	default:
		standIn = r.opaqueNumber(raw)
	}
	r.record(at, raw, standIn)
	return standIn
}

func (r *redactor) opaqueNumber(raw string) string {
	if _, err := strconv.ParseFloat(raw, 64); err != nil {
		return "1e999" // Pulumi cannot load it either
	}
	const least = 1e14
	sum := r.words.sum("number", raw)
	return strconv.FormatUint(least+binary.BigEndian.Uint64(sum[:])%(9*least), 10)
}

// looksLikeTime reports whether a text starts with a date and a time, as in RFC 3339 or as Go prints one.
func looksLikeTime(text string) bool {
	const longestTime = 64
	if len(text) < len(time.DateTime) || len(text) > longestTime || text[4] != '-' || text[13] != ':' {
		return false
	}
	_, err := time.Parse(time.DateTime, strings.Replace(text[:len(time.DateTime)], "T", " ", 1))
	return err == nil
}

// rankTimes gives each time a second of the year 2000, in their order. One that is not RFC 3339 stays so.
func rankTimes(texts set) map[string]string {
	type moment struct {
		text, layout string
		when         time.Time
	}
	moments := make([]moment, 0, len(texts))
	for text := range texts {
		m := moment{text: text, layout: time.RFC3339}
		if m.when.UnmarshalText([]byte(text)) != nil {
			m.layout = time.DateTime
		}
		moments = append(moments, m)
	}
	slices.SortFunc(moments, func(a, b moment) int {
		return cmp.Or(a.when.Compare(b.when), cmp.Compare(a.text, b.text))
	})
	standIns := make(map[string]string, len(moments))
	for i, m := range moments {
		standIns[m.text] = time.Date(2000, time.January, 1, 0, 0, i, 0, time.UTC).Format(m.layout)
	}
	return standIns
}

// release matches the part of a version that is kept. What follows may name a branch, a commit or a time.
var release = regexp.MustCompile(`^(v?\d{1,4}(?:\.\d{1,4}){0,2}(?:-(?:alpha|beta|rc|dev))?)($|[-+].*|\.\D.*)`)

var preRelease = regexp.MustCompile(`^(v?\d{1,4}\.\d{1,4}\.\d{1,4}-(?:alpha|beta|rc|dev))(\..*)`)

func (r *redactor) version(text string) string {
	if len(text) > longestName || strings.Contains(text, "\n") {
		return r.opaque(text)
	}
	for _, form := range []*regexp.Regexp{preRelease, release} {
		if match := form.FindStringSubmatch(text); match != nil {
			return match[1] + r.words.replace(match[2])
		}
	}
	return r.text(text)
}
