package statetest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/tidwall/sjson"
)

// AwkwardNames are logical names that break careless handling of URNs, JSON paths or shells.
var AwkwardNames = []string{
	"a::b", "x$y", "dot.ted", `qu"o'te`, "com,ma", " spa ce ", "<ü&>", `back\slash`, "*", "ends:", ":starts", "#@|?",
}

// Rand returns a generator that always gives the same numbers for a seed.
func Rand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// Pick returns one of the items.
func Pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// Random returns a valid state that uses every kind of link and every place where a URN can be.
func Random(random *rand.Rand) *State {
	s := New("dev")
	providers := []*Resource{s.Provider("aws", "default_7_0_0", Map{"region": "eu-west-1", "version": "7.0.0"})}
	parents := []*Resource{s.Root()}
	for i := range 3 + random.IntN(12) {
		name := fmt.Sprint(Pick(random, append(AwkwardNames, "web", "db", "queue")), i)
		earlier := s.Resources
		var r *Resource
		switch kind := random.IntN(10); {
		case kind < 2:
			r = s.Add(Pick(random, parents), Pick(random, []string{Component, "shop:index:Network"}), name)
			r.Outputs = Map{
				"child":  ReferenceTo(Pick(random, earlier)),
				"hidden": Plaintext([]Map{ReferenceTo(Pick(random, earlier))}),
			}
			parents = append(parents, r)
		case kind < 3:
			r = s.Provider("aws", name, Map{"region": Pick(random, []string{"eu-west-1", "us-east-1"})})
			providers = append(providers, r)
		default:
			r = s.Role(Pick(random, parents), name)
			r.Provider = Reference(Pick(random, providers))
			if kind == 3 {
				parents = append(parents, r)
			}
		}
		link(random, r, earlier)
		if r.Type == Role && random.IntN(6) == 0 {
			old := s.Copy(r)
			old.Delete, old.ID = true, r.ID+"-old"
		}
	}
	if random.IntN(5) == 0 {
		pending := *Pick(random, s.Resources[1:])
		s.Pending = append(s.Pending, apitype.OperationV2{Type: apitype.OperationTypeUpdating, Resource: pending})
	}
	return s
}

func link(random *rand.Rand, r *Resource, targets []*Resource) {
	for range random.IntN(3) {
		switch target := Pick(random, targets); random.IntN(8) {
		case 0:
			r.DeletedWith = target.URN
		case 1:
			r.ReplaceWith = append(r.ReplaceWith, target.URN)
		case 2:
			r.Dependencies = append(r.Dependencies, target.URN)
		case 3:
			r.ViewOf, r.ReplacementTrigger = target.URN, ReferenceTo(target)
		default:
			Depend(r, Pick(random, []string{"role", "k8s.io/name", "0"}), target)
		}
	}
}

// Damage does one to four things to a state, most of which Pulumi refuses, and returns its export.
func Damage(random *rand.Rand, s *State) []byte {
	for range 1 + random.IntN(4) {
		Pick(random, damages)(random, s, random.IntN(len(s.Resources)))
	}
	export := s.Export()
	if random.IntN(5) == 0 {
		spoil := Pick(random, spoilers)
		path := fmt.Sprintf("deployment.resources.%d.%s", random.IntN(len(s.Resources)), spoil[0])
		if spoil[0][0] == '/' {
			path = "deployment." + spoil[0][1:]
		}
		var err error
		export, err = sjson.SetRawBytes(export, path, []byte(spoil[1]))
		must(err)
	}
	return export
}

var damages = []func(random *rand.Rand, s *State, i int){
	func(_ *rand.Rand, s *State, i int) {
		if len(s.Resources) > 2 {
			s.Resources = slices.Delete(s.Resources, i, i+1)
		}
	},
	func(random *rand.Rand, s *State, i int) {
		r := s.Resources[i]
		s.Resources = slices.Delete(s.Resources, i, i+1)
		s.Resources = slices.Insert(s.Resources, random.IntN(len(s.Resources)+1), r)
	},
	func(random *rand.Rand, s *State, _ int) {
		random.Shuffle(len(s.Resources), func(a, b int) {
			s.Resources[a], s.Resources[b] = s.Resources[b], s.Resources[a]
		})
	},
	func(random *rand.Rand, s *State, i int) { link(random, s.Resources[i], s.Resources) },
	func(random *rand.Rand, s *State, i int) {
		link(random, s.Resources[i], []*Resource{{URN: "urn:pulumi:dev::shop::aws:iam/role:Role::gone"}, {URN: ""}})
	},
	func(random *rand.Rand, s *State, i int) { s.Resources[i].Parent = Pick(random, s.Resources).URN },
	func(_ *rand.Rand, s *State, i int) { s.Copy(s.Resources[i]) },
	func(_ *rand.Rand, s *State, i int) { s.Copy(s.Resources[i]).Protect = true },
	func(_ *rand.Rand, s *State, i int) { s.Copy(s.Resources[i]).Delete = true },
	func(_ *rand.Rand, s *State, i int) { s.Copy(s.Resources[i]).ID += "-twin" },
	func(_ *rand.Rand, s *State, i int) { s.Resources[i].Delete = !s.Resources[i].Delete },
	func(random *rand.Rand, s *State, _ int) {
		isProvider := func(r *Resource) bool { return r.Type == "pulumi:providers:aws" }
		if i := slices.IndexFunc(s.Resources, isProvider); i >= 0 {
			s.Resources[i].ID = Pick(random, []resource.ID{"new", "new", "new", ""})
		}
	},
	func(random *rand.Rand, s *State, i int) {
		if r := s.Resources[i]; r.Provider != "" {
			r.Provider = "urn:pulumi:dev::shop::pulumi:providers:aws::gone::1"
			r.PendingReplacement = random.IntN(2) == 0
		}
	},
	func(_ *rand.Rand, s *State, _ int) { s.Manifest.Magic = "0000" },
	func(_ *rand.Rand, s *State, i int) {
		if s.Resources[i].Type == Role {
			LoseName(s.Resources[i])
		}
	},
}

func special(signature, rest string) string {
	return `{"x":{"` + sig.Key + `":"` + signature + `"` + rest + `}}`
}

// spoilers are raw values for a field of a resource, or after a slash of the deployment. Some of them are legal.
var spoilers = [][2]string{
	{"urn", `""`}, {"urn", `"not-a-urn"`}, {"urn", "7"}, {"type", `""`}, {"type", "null"},
	{"type", `"pulumi:providers:aws"`},
	{"custom", `"true"`}, {"custom", "false"}, {"custom", "null"}, {"id", "1"}, {"id", `"x"`}, {"protect", "1"},
	{"inputs", "[]"}, {"inputs", "null"}, {"outputs", `"x"`}, {"outputs", `{"n":1e999}`},
	{"outputs", `{"n":12345678901234567890}`},
	{"dependencies", `"x"`}, {"dependencies", "[1]"}, {"dependencies", "[null]"}, {"dependencies", `["junk"]`},
	{"parent", `"junk"`},
	{"propertyDependencies", `{"a":"x"}`}, {"propertyDependencies", `{"a":null}`}, {"propertyDependencies", "[]"},
	{"provider", `"junk"`}, {"provider", `"urn:pulumi:dev::shop::aws:s3/bucket:Bucket::b::1"`}, {"provider", `""`},
	{"created", `"yesterday"`}, {"created", `"2026-01-02T03:04:05Z"`}, {"modified", "null"}, {"modified", "0"},
	{"hideDiff", `["a["]`}, {"hideDiff", `["a.b"]`}, {"customTimeouts", `{"create":"5m"}`},
	{"customTimeouts", `{"create":5,"x":"y"}`},
	{"stackTrace", `[{"sourcePosition":1}]`}, {"stackTrace", "[null]"}, {"resourceHooks", `{"OnError":[1]}`},
	{"futureField", "[1]"},
	{"aliases", `["junk"]`}, {"viewOf", `"junk"`}, {"replacementTrigger", special("junk", "")},
	{"inputs", special("junk", "")}, {"inputs", special(sig.Secret, "")},
	{"inputs", special(sig.Secret, `,"plaintext":"{"`)},
	{"inputs", special(sig.Secret, `,"plaintext":"1"`)},
	{"inputs", special(sig.Secret, `,"plaintext":"1","ciphertext":"1"`)},
	{"inputs", special(sig.AssetSig, `,"text":1`)}, {"inputs", special(sig.AssetSig, `,"text":"a"`)},
	{"inputs", special(sig.ArchiveSig, `,"assets":{"a":1}`)},
	{"inputs", special(sig.ArchiveSig, `,"path":"a","assets":1`)},
	{"inputs", special(sig.ResourceReference, "")},
	{"inputs", special(sig.ResourceReference, `,"urn":"u","id":{"V":"1"}`)},
	{"inputs", special(sig.ResourceReference, `,"urn":"u","id":1`)},
	{"inputs", special(sig.ByteString, `,"value":"!"`)},
	{"inputs", special(sig.ByteString, `,"value":"/w=="`)}, {"inputs", special(sig.OutputValue, "")},
	{"inputs", `{"` + sig.Key + `":"junk"}`},
	{"/manifest.time", `"never"`}, {"/manifest.plugins", `[{"name":"aws","version":"x.y"}]`},
	{"/manifest.plugins", `[{"name":"aws","version":"v1"}]`},
	{"/manifest.version", "3"}, {"/metadata", "[]"}, {"/snippets", `[{"uuid":""}]`},
	{"/snippets", `[{"uuid":"a"},{"uuid":"a"}]`}, {"/snippets", `[{"uuid":"a"}]`},
	{"/pending_operations", `[{"type":"creating"}]`}, {"/pending_operations", "{}"}, {"/secrets_providers", "null"},
}
