package doctor_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
)

// findingsOf returns the findings of one check.
func findingsOf(t *testing.T, s builder, id string) []doctor.Finding {
	t.Helper()
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(doctor.Scan(st, doctor.Options{}), func(f doctor.Finding) bool { return f.Check != id })
}

func dropEntry(s builder, r *resource) {
	s.Resources = slices.DeleteFunc(s.Resources, func(other *resource) bool { return other == r })
}

func offersRestore(f doctor.Finding, r *resource) bool {
	return slices.ContainsFunc(f.Choices, func(c doctor.Choice) bool {
		return c.Args[0] == "restore" && slices.Contains(c.Args, string(r.URN))
	})
}

func TestALostParentIsSafeOnlyIfItWasAComponent(t *testing.T) {
	type sign func(s builder, parent, child *resource)
	provider := func(s builder, parent, _ *resource) {
		pkg, _, _ := strings.Cut(string(parent.Type), ":")
		s.Provider(pkg, "its-own", nil)
	}
	input := func(_ builder, parent, child *resource) { statetest.Depend(child, "path", parent) }
	sibling := func(s builder, parent, _ *resource) { s.Add(s.Root(), string(parent.Type), "sibling") }
	for _, c := range []struct {
		typ   string
		signs []sign
		safe  bool
	}{
		{"postgresql:index/database:Database", nil, false},
		{"cloudflare:index/zone:Zone", []sign{sibling}, false},
		{"github:index/repository:Repository", nil, false},
		{"random:index/randomPet:RandomPet", nil, false},
		{"tls:index/privateKey:PrivateKey", nil, false},
		{"command:local:Command", nil, false},
		{"pulumi-nodejs:dynamic:Resource", nil, false},
		{"pulumi-python:dynamic/mail:Inbox", nil, false},
		{"pulumi:pulumi:StackReference", nil, false},
		{"aws-native:future:Thing", nil, false},
		{"eks:index:VpcCni", nil, false},
		{"kubernetes:example.com/v1:Widget", nil, false},
		{unknown, []sign{provider}, false},
		{unknown, []sign{input}, false},

		{unknown, nil, true},
		{unknown, []sign{provider, sibling}, true},
		{statetest.Component, []sign{input}, true},
		{"shop:web", []sign{provider}, true},
		{"awsx:ec2:Vpc", []sign{provider, input}, true},
		{"eks:index:Cluster", []sign{provider}, true},
		{"sst:aws:Function", nil, true},
		{"aws:lambda:EventSubscription", nil, true},
		{"kubernetes:helm.sh/v4:Chart", []sign{provider}, true},
		{"kubernetes:yaml:ConfigFile", []sign{provider}, true},
	} {
		s := statetest.New("dev")
		parent := s.Add(s.Root(), c.typ, "parent")
		child := s.Role(parent, "child")
		for _, add := range c.signs {
			add(s, parent, child)
		}
		dropEntry(s, parent)
		found := slices.Concat(findingsOf(t, s, "parent-missing"), findingsOf(t, s, "dependency-missing"))
		if len(found) == 0 {
			t.Errorf("%s: no finding", c.typ)
		}
		for _, f := range found {
			if f.Fix.Safe != c.safe || offersRestore(f, parent) == c.safe {
				t.Errorf("%s with %d signs: %s is safe: %v, and offers %v", c.typ, len(c.signs), f.Check, f.Fix.Safe,
					f.Choices)
			}
		}
	}
}

func TestALostDependencyOffersItsRestore(t *testing.T) {
	for typ, offered := range map[string]bool{
		statetest.Role: true, unknown: true, "awsx:ec2:Vpc": false, "pulumi:providers:aws": false,
	} {
		s := statetest.New("dev")
		absent := s.Add(s.Root(), typ, "absent")
		statetest.Depend(s.Role(s.Root(), "user"), "path", absent)
		dropEntry(s, absent)
		f := findingsOf(t, s, "dependency-missing")[0]
		if !f.Fix.Safe || offersRestore(f, absent) != offered || strings.Contains(f.Advice, "second time") != offered {
			t.Errorf("%s: safe: %v, with %q and %v", typ, f.Fix.Safe, f.Advice, f.Choices)
		}
	}
}

func TestALinkIsKeptWhileAURNIsUnreadable(t *testing.T) {
	s := statetest.New("dev")
	role := s.Role(s.Root(), "role")
	statetest.Depend(s.Role(s.Root(), "user"), "path", role)
	role.URN = "urn:pulumi:dev:shop:role"
	if f := findingsOf(t, s, "dependency-missing")[0]; f.Fix.Safe {
		t.Error("dropping the link is safe, though the damaged entry is the one that it names")
	}
}
