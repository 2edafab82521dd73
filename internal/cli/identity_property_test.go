package cli

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// A species is a kind of object, with the tokens that providers have had for it and what its outputs show.
type species struct {
	tokens  []string
	outputs func(id, region string) object
}

var allSpecies = []species{
	{[]string{statetest.Bucket, bucketV2Type}, func(_, region string) object { return object{"region": region} }},
	{[]string{"aws:s3/bucketPolicy:BucketPolicy"}, func(id, _ string) object { return object{"bucket": id} }},
	{[]string{routeType}, func(_, _ string) object { return object{} }},
	{
		[]string{"aws:lb/targetGroup:TargetGroup", "aws:alb/targetGroup:TargetGroup", "aws:future/pool:Pool"},
		func(id, region string) object {
			return object{"arn": "arn:aws:elasticloadbalancing:" + region + ":111111111111:targetgroup/" + id}
		},
	},
}

// A modelEntry is what the program and the state say of one object. Its serial number is the oracle:
// it goes into an output that stack-doctor knows nothing of.
type modelEntry struct {
	serial                          int
	species                         species
	id, region, token, name, parent string
	provider                        string
}

type model []modelEntry

// newModel makes objects that share a few IDs, as they may in different regions and of different species.
func newModel(random *rand.Rand) model {
	var m model
	for _, kind := range allSpecies {
		for _, place := range [][2]string{{"one", "eu-west-1"}, {"one", "us-east-1"}, {"two", "eu-west-1"}} {
			if len(m) == 0 || random.IntN(2) == 0 {
				name := fmt.Sprint("r", len(m))
				m = append(m, modelEntry{len(m), kind, place[0], place[1], kind.tokens[0], name, "", "default_6"})
			}
		}
	}
	return m
}

// evolve does what updates with aliases do. No object is made or deleted.
func (m model) evolve(random *rand.Rand) model {
	m = slices.Clone(m)
	for step := range 1 + random.IntN(6) {
		switch e := &m[random.IntN(len(m))]; random.IntN(5) {
		case 0:
			e.name += fmt.Sprint("-", step)
		case 1:
			e.parent = statetest.Pick(random, []string{"", "Service", "Network"})
		case 2:
			e.token = statetest.Pick(random, e.species.tokens)
		case 3:
			e.provider = statetest.Pick(random, []string{"explicit", "keys", "ambient"})
		case 4:
			for i := range m {
				m[i].provider = strings.Replace(m[i].provider, "_6", "_7", 1)
			}
		}
	}
	return m
}

func (m model) state() *statetest.State {
	s := statetest.New("dev")
	parents, providers := map[string]*statetest.Resource{"": s.Root()}, map[string]string{}
	for _, e := range m {
		if parents[e.parent] == nil {
			parents[e.parent] = s.Add(s.Root(), "shop:index:"+e.parent, e.parent)
		}
		name, settings := e.provider+"_"+e.region, object{"region": e.region, "version": e.provider}
		switch e.provider {
		case "keys":
			settings["secretKey"] = statetest.Ciphertext(e.name)
		case "ambient":
			delete(settings, "region")
		}
		if providers[name] == "" {
			providers[name] = statetest.Reference(s.Provider("aws", name, settings))
		}
		outputs := e.species.outputs(e.id, e.region)
		outputs["serial"] = e.serial
		s.CustomUnder(parents[e.parent], e.token, e.name, e.id, nil, outputs).Provider = providers[name]
	}
	return s
}

// serials returns the sorted serial numbers of a state's entries.
func serials(t *testing.T, export []byte) []string {
	var found []string
	for _, r := range resources(t, export) {
		if serial, has := r.Outputs["serial"]; has {
			found = append(found, fmt.Sprint(serial))
		}
	}
	slices.Sort(found)
	return found
}

func TestNoSequenceEndsWithTwoEntriesForOneObject(t *testing.T) {
	const seeds = 80
	restored := 0
	for seed := range seeds {
		random := statetest.Rand(seed)
		first := newModel(random)
		older, now := first.state().Export(), first.evolve(random)
		everything := serials(t, older)

		lost := random.IntN(len(now))
		current := slices.Delete(slices.Clone(now), lost, lost+1).state().Export()
		selections := [][]string{nil, {"--overwrite", "--all"}}
		for _, e := range first {
			selections = append(selections, []string{"--name", e.name})
		}
		for _, selection := range selections {
			r := restoreFrom(t, older, current, selection...)
			if r.code != 0 {
				r.refuses("managed as")
				continue
			}
			got := serials(t, []byte(r.stdout))
			if len(slices.Compact(slices.Clone(got))) != len(got) {
				t.Fatalf("seed %d, restore %q: the entries are of the objects %v", seed, selection, got)
			}
			if slices.Equal(selection, []string{"--name", first[lost].name}) && slices.Equal(got, everything) {
				restored++
			}
		}

		damaged := now.state()
		victim := damaged.Resources[len(damaged.Resources)-1]
		damaged.Copy(victim).Protect = true
		victim.Provider += statetest.Pick(random, []string{"", "-lost"})
		fixed := pipe(t, damaged.Export(), "fix", "--include-review", "-o", "-")
		if got := serials(t, []byte(fixed.exits(0).stdout)); !slices.Equal(got, everything) {
			t.Fatalf("seed %d, fix: the entries are of the objects %v, want %v", seed, got, everything)
		}
	}
	// Refusing everything would be safe too. Doubt is only right where a provider hides its region.
	if restored < seeds*9/10 {
		t.Errorf("only %d of %d lost entries were restored", restored, seeds)
	}
}
