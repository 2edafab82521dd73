package fixes_test

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
)

func TestWhatAChoicePicks(t *testing.T) {
	safe := doctor.Finding{Severity: doctor.Error, Fix: &doctor.Fix{Safe: true}}
	review := doctor.Finding{Severity: doctor.Warning, Fix: &doctor.Fix{}}
	note := doctor.Finding{Severity: doctor.Note, Fix: &doctor.Fix{}}
	withReview := fixes.Choice{IncludeReview: true}
	nothing := fixes.Choice{Select: fixes.Filter{None: true}.Selects}
	for name, c := range map[string]struct {
		choice             fixes.Choice
		finding            doctor.Finding
		picks, worthReview bool
	}{
		"no fix":                {fixes.Choice{}, doctor.Finding{Severity: doctor.Error}, false, false},
		"a fix to review":       {fixes.Choice{}, review, false, true},
		"a note to review":      {fixes.Choice{}, note, false, false},
		"safe, with review":     {withReview, safe, true, false},
		"to review, included":   {withReview, review, true, false},
		"safe, not selected":    {nothing, safe, false, false},
		"to review, unselected": {nothing, review, false, false},
	} {
		findings := []doctor.Finding{c.finding}
		picks, worthReview := c.choice.PicksAny(findings), c.choice.WorthReview(findings)
		if picks != c.picks || worthReview != c.worthReview {
			t.Errorf("%s: picked: %t, worth a review: %t", name, picks, worthReview)
		}
	}
	if !(fixes.Choice{}).Picks(safe) {
		t.Error("the zero choice does not pick a safe fix")
	}
}

func TestWhatAFilterSelects(t *testing.T) {
	finding := doctor.Finding{Check: "a", URN: "u"}
	for name, c := range map[string]struct {
		filter fixes.Filter
		want   bool
	}{
		"no limit":       {fixes.Filter{}, true},
		"its own":        {fixes.Filter{Only: []string{"b", "a"}, Skip: []string{"c"}, URNs: []string{"u"}}, true},
		"none":           {fixes.Filter{None: true}, false},
		"another check":  {fixes.Filter{Only: []string{"b"}}, false},
		"only and skip":  {fixes.Filter{Only: []string{"a"}, Skip: []string{"a"}}, false},
		"another URN":    {fixes.Filter{URNs: []string{"v"}}, false},
		"configured out": {fixes.Filter{Ignores: func(doctor.Finding) bool { return true }}, false},
	} {
		if got := c.filter.Selects(finding); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
