// Package statetest builds states for tests. It uses Pulumi's own types and encoder, and none of the code under test.
package statetest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// Resource is an entry of a state.
type Resource = apitype.ResourceV3

// ID is a cloud ID.
type ID = resource.ID

// Map is a property map, which holds JSON of any type.
type Map = map[string]any

// Some types that tests use again and again.
const (
	Role      = "aws:iam/role:Role"
	Bucket    = "aws:s3/bucket:Bucket"
	Component = "shop:index:Service"
)

// Unknown stands for a value that is not known yet.
const Unknown = sig.UnknownStringValue

// A State is a state under construction.
type State struct {
	Stack     string
	Manifest  apitype.ManifestV1
	Resources []*Resource
	Pending   []apitype.OperationV2
	// Salt stands for the key of the secrets.
	Salt string

	defaults map[string]*Resource
}

// New returns a state of the project shop that has only its root.
func New(stack string) *State {
	s := &State{Stack: stack, Manifest: apitype.ManifestV1{Version: "v3.277.0"}, Salt: "v1:c2FsdA==",
		defaults: map[string]*Resource{}}
	s.Manifest.Magic = s.Manifest.NewMagic()
	s.Add(nil, string(tokens.RootStackType), "shop-"+stack)
	return s
}

// Root returns the first entry.
func (s *State) Root() *Resource { return s.Resources[0] }

// Add appends a component. Its parent may be nil.
func (s *State) Add(parent *Resource, typ, name string) *Resource {
	r := &Resource{Type: tokens.Type(typ)}
	var parentType tokens.Type
	if parent != nil {
		r.Parent, parentType = parent.URN, parent.URN.QualifiedType()
	}
	r.URN = resource.NewURN(tokens.QName(s.Stack), "shop", parentType, r.Type, name)
	s.Resources = append(s.Resources, r)
	return r
}

// Provider appends a provider.
func (s *State) Provider(pkg, name string, settings Map) *Resource {
	r := s.Add(nil, "pulumi:providers:"+pkg, name)
	r.Custom, r.ID, r.Inputs, r.Outputs = true, resource.ID("id-"+strings.ReplaceAll(name, ":", "")), settings, settings
	if s.defaults[pkg] == nil {
		s.defaults[pkg] = r
	}
	return r
}

// Wrapped returns the settings of a default provider that runs a version of one of Terraform's providers.
func Wrapped(name, version string) Map {
	parameter := Map{"remote": Map{"url": "registry.example/acme/" + name, "version": version}}
	return Map{"version": version, "__internal": Map{
		"name": "terraform-provider", "version": "1.0.0",
		"parameterization": base64.StdEncoding.EncodeToString(Encode(parameter)),
	}}
}

// Reference returns what a resource holds to name a provider.
func Reference(provider *Resource) string { return string(provider.URN) + "::" + string(provider.ID) }

// Custom appends a custom resource under the root, with the first provider of its package.
func (s *State) Custom(typ, name, id string, inputs, outputs Map) *Resource {
	return s.CustomUnder(s.Root(), typ, name, id, inputs, outputs)
}

// CustomUnder is Custom with another parent.
func (s *State) CustomUnder(parent *Resource, typ, name, id string, inputs, outputs Map) *Resource {
	pkg, _, _ := strings.Cut(typ, ":")
	if s.defaults[pkg] == nil {
		s.Provider(pkg, "default", Map{"version": "5.0.0"})
	}
	r := s.Add(parent, typ, name)
	r.Custom, r.ID, r.Inputs, r.Outputs, r.Provider = true, resource.ID(id), inputs, outputs, Reference(s.defaults[pkg])
	return r
}

// Role appends a healthy autonamed role.
func (s *State) Role(parent *Resource, name string) *Resource {
	generated := name + "-1a2b3c4"
	return s.CustomUnder(parent, Role, name, generated,
		Map{"__defaults": []string{"name", "path"}, "name": generated, "path": "/"},
		Map{"name": generated, "path": "/"})
}

// LoseName takes the name from the inputs of a role.
func LoseName(role *Resource) { role.Inputs = Map{"__defaults": []string{"path"}, "path": "/"} }

// Depend makes an input of r depend on other resources.
func Depend(r *Resource, input string, on ...*Resource) {
	if r.PropertyDependencies == nil {
		r.PropertyDependencies = map[resource.PropertyKey][]resource.URN{}
	}
	urns := r.PropertyDependencies[resource.PropertyKey(input)]
	for _, other := range on {
		r.Dependencies, urns = append(r.Dependencies, other.URN), append(urns, other.URN)
	}
	r.PropertyDependencies[resource.PropertyKey(input)] = urns
}

// Copy appends a copy of an entry that shares no list or map with it.
func (s *State) Copy(r *Resource) *Resource {
	copied := &Resource{}
	must(json.Unmarshal(Encode(r), copied))
	s.Resources = append(s.Resources, copied)
	return copied
}

// Ciphertext returns an encrypted secret.
func Ciphertext(text string) Map { return Map{sig.Key: sig.Secret, "ciphertext": text} }

// Plaintext returns a secret as --show-secrets exports it.
func Plaintext[T any](value T) Map {
	text, err := json.Marshal(value)
	must(err)
	return Map{sig.Key: sig.Secret, "plaintext": string(text)}
}

// ReferenceTo returns a resource reference.
func ReferenceTo(r *Resource) Map { return Map{sig.Key: sig.ResourceReference, "urn": string(r.URN)} }

// Export returns the bytes that `pulumi stack export` would write.
func (s *State) Export() []byte {
	deployment := apitype.DeploymentV3{
		Manifest: s.Manifest, PendingOperations: s.Pending,
		SecretsProviders: &apitype.SecretsProvidersV1{Type: "passphrase", State: Encode(Map{"salt": s.Salt})},
	}
	for _, r := range s.Resources {
		deployment.Resources = append(deployment.Resources, *r)
	}
	return Encode(apitype.UntypedDeployment{Version: 3, Deployment: Encode(deployment)})
}

// Encode writes JSON in the layout of an export.
func Encode[T any](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "    ")
	encoder.SetEscapeHTML(false)
	must(encoder.Encode(value))
	return out.Bytes()
}

// Decode reads the resources of an export as Pulumi does.
func Decode(export []byte) ([]Resource, error) {
	var document struct{ Deployment apitype.DeploymentV3 }
	err := json.Unmarshal(export, &document)
	return document.Deployment.Resources, err
}

// Layouts returns an export as other tools may have saved it.
func Layouts(export []byte) map[string][]byte {
	var minified, tabs bytes.Buffer
	must(json.Compact(&minified, export))
	must(json.Indent(&tabs, export, "", "\t"))
	return map[string][]byte{
		"export": export, "minified": minified.Bytes(), "tabs": tabs.Bytes(),
		"crlf": bytes.ReplaceAll(export, []byte("\n"), []byte("\r\n")),
	}
}

// Checkpoint returns an export as a DIY backend stores it.
func Checkpoint(stack string, export []byte) []byte {
	var document apitype.UntypedDeployment
	must(json.Unmarshal(export, &document))
	checkpoint := Encode(struct {
		Stack  string          `json:"stack"`
		Latest json.RawMessage `json:"latest"`
	}{stack, document.Deployment})
	return Encode(apitype.VersionedCheckpoint{Version: document.Version, Features: document.Features,
		Checkpoint: checkpoint})
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Operation returns a pending operation of a type such as "creating".
func Operation(kind string, r *Resource) apitype.OperationV2 {
	return apitype.OperationV2{Type: apitype.OperationType(kind), Resource: *r}
}
