package doctor_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
)

const (
	wrappedRole = "aws:index/iamRole:IamRole"
	wrappedSite = "acme:index/site:Site"
)

// under builds a state whose provider of a package has the given settings.
func under(pkg string, settings object, builds ...func(builder)) func(builder) {
	return func(s builder) {
		s.Provider(pkg, "default", settings)
		for _, build := range builds {
			build(s)
		}
	}
}

func setByProgram(input string) func(*resource) {
	return func(r *resource) { statetest.Depend(r, input) }
}

func TestNamesUnderAWrappedProvider(t *testing.T) {
	aws := func(builds ...func(builder)) func(builder) {
		return under("aws", statetest.Wrapped("aws", "5.100.0"), builds...)
	}
	acme := func(builds ...func(builder)) func(builder) {
		return under("acme", statetest.Wrapped("acme", "1.2.0"), builds...)
	}
	generated := named("r-1a2b3c4")
	sibling := func(s builder) { s.Custom(wrappedRole, "other", "2", named("chosen"), named("chosen")) }
	check(t, []scenario{
		{"aws", aws(one(wrappedRole, "r", nil, generated)), lost},
		{"another provider", acme(one(wrappedSite, "r", nil, generated)), lost},
		{"lower case", acme(one(wrappedSite, "R", nil, generated)), lost},
		{"a whole path", acme(one(wrappedSite, "r", nil, named("projects/p/sites/r-1a2b3c4"))), lost},
		{"encrypted", aws(one(wrappedRole, "r", nil, object{"name": statetest.Ciphertext("x")},
			func(r *resource) { r.ID = "r-1a2b3c4" })), lost},
		{"another shape", acme(one(wrappedSite, "r", nil, named("r_1a2b3c4d"))), doubtful},
		{"the same, with a sibling", aws(sibling, one(wrappedRole, "r", nil, named("r_1a2b3c4d"))), lost},
		{"a pattern, with a sibling", aws(sibling, one(wrappedRole, "r", nil, named("prod-r"))), doubtful},
		{"stale", aws(one(wrappedRole, "r", named("r-0000000"), generated)),
			"warning autoname-stale inputs.name review"},

		{"healthy", aws(one(wrappedRole, "r", generated, generated)), ""},
		{"a __defaults from another provider",
			aws(one(wrappedRole, "r", object{"name": "r-1a2b3c4", "__defaults": []string{}}, generated)), ""},
		{"only an output", aws(one("aws:index/thing:Thing", "r", nil, named("from-the-cloud"))), ""},
		{"a prefix", aws(sibling, one(wrappedRole, "r", object{"namePrefix": "r-"}, named("r-2026122515"))), ""},
		{"set by the program", aws(sibling, one(wrappedRole, "r", nil, generated, setByProgram("name"))), ""},
		{"no other input is autonamed",
			aws(one("aws:index/s3Bucket:S3Bucket", "r", nil, object{"bucket": "r-1a2b3c4"})), ""},
		{"nor in another provider", acme(one(wrappedSite, "r", nil, object{"siteName": "r-1a2b3c4"})), ""},
		{"a token of the catalog", aws(one(statetest.Bucket, "r", nil, object{"bucket": "r-1a2b3c4"})), ""},
		{"another resource's name", aws(one(wrappedRole, "r", generated, generated), func(s builder) {
			s.Custom("aws:index/thing:Thing", "r", "2", nil, generated)
		}), ""},
	})
}

const (
	network = "google-native:compute/v1:Network"
	subnet  = "azure-native:network:Subnet"
)

func TestGoogleNativeNeedsItsMarker(t *testing.T) {
	google := func(version string, build func(builder)) func(builder) {
		return under("google-native", object{"version": version}, build)
	}
	generated, marked := named("r-1a2b3c4"), object{"name": "r-1a2b3c4", "__autonamed": true}
	copied := func(inputs object) object { return object{"name": inputs["name"], "__inputs": inputs} }
	const (
		unmarked      = "error autoname-missing inputs.__autonamed safe"
		maybeUnmarked = "warning autoname-missing inputs.__autonamed review"
	)
	path := named("projects/p/topics/r-1a2b3c4")
	check(t, []scenario{
		{"by its shape", google("0.32.0", one(network, "r", generated, generated)), unmarked},
		{"in a path", google("0.32.0", one(network, "r", path, path)), unmarked},
		{"by the copy, after an alias", google("0.32.0", one(network, "new", generated, copied(marked))), unmarked},
		{"nor in the copy", google("0.32.0", one(network, "r", generated, copied(generated))), maybeUnmarked},
		{"imported", google("0.32.0", one(network, "r", generated, generated, func(r *resource) { r.ImportID = "1" })),
			maybeUnmarked},
		{"another input", google("0.32.0", one("google-native:cloudkms/v1:KeyRing", "r",
			object{"keyRingId": "r-1a2b3c4"}, named("projects/p/keyRings/r-1a2b3c4"))), unmarked},
		{"an old provider", google("0.20.0", one(network, "r", generated, generated)),
			"note autoname-missing inputs.__autonamed review"},
		{"healthy", google("0.32.0", one(network, "r", marked, copied(marked))), ""},
		{"set by the program", google("0.32.0", one(network, "r", generated, generated, setByProgram("name"))), ""},
		{"chosen", google("0.32.0", one(network, "r", named("chosen"), named("chosen"))), ""},
	})
}

func TestAnAzureChildUnderAPattern(t *testing.T) {
	azure := func(build func(builder)) func(builder) {
		return under("azure-native", object{"version": "3.28.0"}, build)
	}
	patterned := named("acme-r-x7k2p")
	check(t, []scenario{
		{"a pattern", azure(one(subnet, "r", nil, patterned)), "warning autoname-missing inputs.subnetName review"},
		{"with its marker", azure(one(subnet, "r", object{"__createBeforeDelete": true}, patterned)),
			"error autoname-missing inputs.subnetName safe"},
		{"a package for one API version", under("azure-native_network_v20240101", object{"version": "3.28.0"},
			one("azure-native_network_v20240101:network:Subnet", "r", nil, named("r-1a2b3c4"))),
			"error autoname-missing inputs.subnetName safe"},
		{"no pattern", azure(one(subnet, "r", nil, named("r"))), ""},
		{"set by the program", azure(one(subnet, "r", nil, named("default"), setByProgram("subnetName"))), ""},
	})
}

// findingOf returns the one finding of a check, and the state that it is about.
func findingOf(t *testing.T, id string, build func(builder), options doctor.Options) (doctor.Finding, *state.State) {
	t.Helper()
	s := statetest.New("dev")
	build(s)
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	var found []doctor.Finding
	for _, f := range doctor.Scan(st, options) {
		if f.Check == id {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		t.Fatalf("want one finding of %s, got %+v", id, found)
	}
	return found[0], st
}

// fixedEntry returns the last entry of a state, after a fix.
func fixedEntry(t *testing.T, st *state.State, fix *doctor.Fix) (entry apitype.ResourceV3) {
	t.Helper()
	fixed, err := snapshot.Of(st).Apply(snapshot.EditsOf(fix))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(fixed.Resources[len(fixed.Resources)-1].Entry.Raw), &entry); err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestARepairSetsTheMarkerThatTheProviderWould(t *testing.T) {
	const urn = "urn:pulumi:dev::shop::" + subnet + "::r"
	previewed := doctor.Options{Regenerated: map[string][]string{urn: {"subnetName"}}}
	for name, c := range map[string]struct {
		build   func(builder)
		options doctor.Options
		want    object
	}{
		"google-native, after an alias": {
			build: one(network, "new", nil, named("r-1a2b3c4")), want: object{"name": "r-1a2b3c4", "__autonamed": true},
		},
		"google-native, the marker alone": {
			build: one(network, "r", named("r-1a2b3c4"), named("r-1a2b3c4")),
			want:  object{"name": "r-1a2b3c4", "__autonamed": true},
		},
		"a child from a pattern": {
			build: one(subnet, "r", nil, named("acme-r-x7k2p")),
			want:  object{"subnetName": "acme-r-x7k2p", "__createBeforeDelete": true},
		},
		"a child from before the pattern": {
			build: one(subnet, "r", nil, named("r")), options: previewed, want: object{"subnetName": "r"},
		},
		"a child whose copy has no marker": {
			build: one(subnet, "r", nil, object{"name": "old", "__inputs": object{"subnetName": "old"}}),
			want:  object{"subnetName": "old"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, st := findingOf(t, "autoname-missing", c.build, c.options)
			got, want := statetest.Encode(fixedEntry(t, st, f.Fix).Inputs), statetest.Encode(c.want)
			if string(got) != string(want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestARefreshIsOnlyRuledOutWhereItDoesNotHelp(t *testing.T) {
	for typ, helps := range map[string]bool{statetest.Role: false, network: true, "aws-native:ssm:Parameter": true} {
		f, _ := findingOf(t, "autoname-missing", one(typ, "r", nil, named("r-1a2b3c4")), doctor.Options{})
		if strings.Contains(f.Effect, "does not help") == helps {
			t.Errorf("%s: %s", typ, f.Effect)
		}
	}
}

func TestVersionsAreComparedWithinOnePlugin(t *testing.T) {
	providers := func(all ...object) func(builder) {
		return func(s builder) {
			for i, settings := range all {
				s.Provider("aws", "default_"+string(rune('a'+i)), settings)
			}
		}
	}
	own := object{"version": "7.0.0"}
	old, current := statetest.Wrapped("aws", "5.57.0"), statetest.Wrapped("aws", "5.100.0")
	relabelled := statetest.Wrapped("aws", "5.57.0")
	relabelled["version"] = "1.0.0"
	check(t, []scenario{{"two plugins", providers(own, old), ""}, {"two labels", providers(old, relabelled), ""}})

	f, _ := findingOf(t, "provider-versions", providers(own, old, current), doctor.Options{})
	command := strings.Join(f.Choices[0].Args, " ")
	if !strings.HasSuffix(f.Message, "5.57.0, 5.100.0") || strings.Count(command, "--urn") != 2 {
		t.Errorf("got %q and %q", f.Message, command)
	}
}
