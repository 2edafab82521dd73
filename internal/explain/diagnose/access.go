package diagnose

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The errors of a provider that cannot reach its objects.

const avoidDeleteUnreachable = "Do not follow Pulumi's advice to set PULUMI_K8S_DELETE_UNREACHABLE while the " +
	"cluster may exist: it drops resources from the state although their objects still run."

var clusterUnreachable = &Error{
	Kind:  "cluster-unreachable",
	Title: "A Kubernetes cluster cannot be reached",
	Samples: []string{
		"configured Kubernetes cluster is unreachable",
		"failed to read resource state due to unreachable cluster",
	},
	Meaning: "the provider cannot reach its cluster. The cluster is gone, or its token has expired, " +
		"or the network or the account is the wrong one",
	Cure: "First confirm that you are in the right account and network, and look for the cluster there. " +
		"A refresh or a delete uses the kubeconfig in the state, if the program gave one, and not your own. " +
		"Forget the resources only if the cluster is really gone. " + avoidDeleteUnreachable,
	verdict: explain.Uncertain,
	words: wording{
		own: anyOf(`configured Kubernetes cluster is unreachable`, `resource state due to unreachable cluster`),
	},
	tailor: tailorUnreachable,
}

var refusedByCluster = pattern.MustCompile(
	`(?s)cluster is unreachable.*(?:asked for the client to provide credentials|Unauthorized)`)

// refusesCredentials reports whether a cluster has answered. The reason is in a warning, apart from the error.
func refusesCredentials(messages []preview.Message) bool {
	return slices.ContainsFunc(messages, func(m preview.Message) bool { return refusedByCluster.MatchString(m.Text) })
}

func tailorUnreachable(m *match) bool {
	provider := m.providerOf(m.entry())
	if all := m.byType()[snapshot.ProviderTypePrefix+"kubernetes"]; provider == nil && len(all) == 1 {
		provider = all[0]
	}
	urn, reference := anyProvider, anyProvider
	if provider != nil {
		urn, reference = string(provider.URN), string(provider.URN)
		m.cause.URN = cmp.Or(m.cause.URN, provider.URN)
	}
	if provider != nil && provider.HasCopies() {
		reference = provider.Reference()
	}
	if provider == nil || provider.Inputs.Get("kubeconfig").IsSet() && !provider.HasCopies() {
		m.offer("if the cluster exists, set a fresh kubeconfig for it", suggest.Doctor("edit", "set", "--urn", urn,
			"--path", "inputs.kubeconfig", "--path", "outputs.kubeconfig", "--value-file", anyConfig))
	}
	if m.isRefusedByCluster() {
		m.cause.Message = "the cluster answers, so it exists, but it refuses the provider's credentials"
		m.cause.Advice = "Renew the credentials, and forget nothing. A refresh or a delete uses the kubeconfig in " +
			"the state, if the program gave one, and not your own. " + avoidDeleteUnreachable
		return true
	}
	// What depends on them, such as a DNS record, may well exist outside the cluster.
	forget := suggest.Doctor("edit", "forget", "--provider", reference, "--keep-dependents")
	if provider != nil && m.hasProtectedUser()[provider] {
		forget = forget.With("--include-protected")
	}
	m.offer("only if the cluster is gone, forget all its resources", forget)
	return true
}

var providerCredentials = &Error{
	Kind:  checkid.ProviderCredentials,
	Title: "The credentials in the state have expired",
	Samples: []string{
		"ExpiredToken: The security token included in the request is expired",
		"InvalidClientTokenId: The security token included in the request is invalid",
	},
	Meaning: "the cloud refuses the provider's credentials. If the program gives them to the provider, a refresh " +
		"or a delete uses those that the last update stored, and not your own",
	Cure: "If the credentials come from your environment, the state is not at fault: renew them. " +
		"A scan shows whether the state holds any, and how to replace them.",
	NotRun:  "AWS itself. A test provider gives the first message.",
	verdict: explain.Uncertain,
	words: wording{relayed: anyOf(`ExpiredToken|InvalidClientTokenId|InvalidAccessKeyId|UnrecognizedClientException`,
		`ExpiredAuthenticationToken|ACCESS_TOKEN_EXPIRED|401 Bad credentials`)},
	tailor: tailorCredentials,
}

func tailorCredentials(m *match) bool {
	const ownCredentials = "The cloud refuses the credentials." + notTheState + "renew them, and check the account."
	if op := m.operation(); op == creating || op == updating {
		m.notAboutState = ownCredentials
		return true
	}
	entry := m.entry()
	provider := m.providerOf(entry)
	if entry != nil && entry.IsProvider() {
		provider = entry
	}
	stored := m.storedCredentials()
	switch {
	case m.State != nil && (len(stored) == 0 || provider != nil && stored[provider.URN] == nil):
		m.notAboutState = ownCredentials
	case provider == nil:
		m.prescribe(suggest.Doctor("scan", "--verbose"))
	default:
		m.takeAdviceOf(stored[provider.URN])
		m.cause.Verdict = explain.Damage
		m.cause.Message = "the cloud refuses the credentials. A refresh or a delete uses those that the state holds " +
			"for the provider " + provider.Parts.Name + ", and not your own"
	}
	return true
}

// takeAdviceOf gives the cause a finding's advice and options.
func (m *match) takeAdviceOf(f *doctor.Finding) {
	m.cause.Advice = f.Advice
	for _, choice := range f.Choices {
		m.offer(choice.Purpose, suggest.Doctor(choice.Args...))
	}
}
