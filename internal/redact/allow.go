package redact

import (
	_ "embed" // for the longer lists
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// This file and the folder allow list all that a copy may keep, beside the keys of the formats in place.go.

type set map[string]bool

// setOf returns the words of a list, less its comments, and more.
func setOf(list string, more ...string) set {
	s := set{}
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		more = append(more, strings.Fields(line)...)
	}
	for _, item := range more {
		s[item] = true
	}
	return s
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

var (
	//go:embed allow/packages.txt
	packageList string
	//go:embed allow/types.txt
	typeList string
	//go:embed allow/properties.txt
	propertyList string

	publicPackages = sync.OnceValue(func() set { return setOf(packageList) })
	publicTypes    = sync.OnceValue(func() set { return setOf(typeList) })
	propertyNames  = sync.OnceValue(func() set { return setOf(propertyList, catalog.Inputs()...) })
)

const (
	signatureKey   = sig.Key
	floatSignature = "8ad145fe-0d11-4827-bfd7-1abcbf086f5c"
	unknownValue   = sig.UnknownStringValue
	defaultWord    = "default"
)

// keptWords stay wherever they are a word of a name, as the checks read them in ARNs, IDs and generated names.
var keptWords = setOf("arn aws s3 policy alias fifo projects subscriptions https", defaultWord)

// wholeValues stay where they are a whole value.
var wholeValues = setOf("true false [] {} * / 0001-01-01T00:00:00Z", identity.PlaceholderIDs()...)

// keywords stay in the fields for which Pulumi has a fixed choice of words.
var keywords = setOf(`
	refreshBeforeUpdate views hooks taint replaceWith snippets-prototype extensionParameterization byteString
	passphrase cloud service b64 resource language analyzer converter tool
	creating updating deleting reading importing
	BeforeCreate AfterCreate BeforeUpdate AfterUpdate BeforeDelete AfterDelete OnError
	same create update delete replace create-replacement delete-replaced read read-replacement refresh discard
	discard-replaced remove-pending-replace import import-replacement diff extend-parameterize
	add add-replace delete-replace update-replace
	debug info warning error succeeded failed canceled always never raw auto`,
	"info#err", sig.Secret, sig.AssetSig, sig.ArchiveSig, sig.ResourceReference, sig.ByteString, floatSignature)

// userMaps are the properties below which every key is the user's.
var userMaps = setOf(`
	tags tagsAll defaultTags userTags freeformTags definedTags labels defaultLabels effectiveLabels pulumiLabels
	terraformLabels userLabels resourceLabels annotations effectiveAnnotations matchLabels selector nodeSelector
	env envs environment environmentVariables variables appSettings data stringData binaryData dataJson secrets
	values config configs parameters arguments args buildArgs triggers keepers headers outputs attributes
	customMetadata fieldsV1`)

// definedKeys stay even there: Pulumi and Kubernetes define them.
var definedKeys = setOf(`
	matchLabels matchExpressions pulumi.com/skipAwait pulumi.com/patchForce pulumi.com/waitFor
	pulumi.com/replaceUnready pulumi.com/timeoutSeconds pulumi.com/deletionPropagationPolicy
	app.kubernetes.io/managed-by app.kubernetes.io/name app.kubernetes.io/instance
	kubectl.kubernetes.io/last-applied-configuration deployment.kubernetes.io/revision
	meta.helm.sh/release-name meta.helm.sh/release-namespace`,
	autoname.Annotation, snapshot.Defaults)

// keyEndings stay at the end of a property name that is not listed. They tell a name, a credential or an address.
var keyEndings = strings.Fields(`Name Identifier Id Arn Password Passphrase Secret Token SecretKey AccessKey ApiKey
	PrivateKey ClientKey Key Credentials ConnectionString Url Uri Endpoint Host Address Server`)

// secretKeys hold a secret or its key, in a state or in a configuration.
var secretKeys = setOf("plaintext ciphertext secure salt encryptedkey externalId pwd")

// apiGroups are the groups of Kubernetes' own kinds, and of a few well-known operators.
var apiGroups = setOf(`
	apps batch autoscaling policy extensions admissionregistration.k8s.io apiextensions.k8s.io apiregistration.k8s.io
	auditregistration.k8s.io authentication.k8s.io authorization.k8s.io certificates.k8s.io coordination.k8s.io
	discovery.k8s.io events.k8s.io flowcontrol.apiserver.k8s.io networking.k8s.io node.k8s.io resource.k8s.io
	rbac.authorization.k8s.io scheduling.k8s.io settings.k8s.io storage.k8s.io snapshot.storage.k8s.io
	gateway.networking.k8s.io cert-manager.io monitoring.coreos.com argoproj.io networking.istio.io security.istio.io
	external-secrets.io karpenter.sh karpenter.k8s.aws postgresql.cnpg.io`)

// reserved are the words that no stand-in may be, as it would then be taken for something that is kept.
var reserved = sync.OnceValue(func() set {
	words := setOf("null index v1")
	for _, list := range []set{propertyNames(), definedKeys, userMaps, wholeValues, publicPackages(), apiGroups} {
		for word := range list {
			words[lower(word)] = true
		}
	}
	for _, tables := range []map[role]map[string]role{members, deltaKeys} {
		for _, table := range tables {
			for key := range table {
				words[key] = true
			}
		}
	}
	return words
})
