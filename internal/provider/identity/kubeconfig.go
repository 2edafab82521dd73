package identity

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// kubeconfigLimits allow few aliases, as a state may hold thousands of kubeconfigs.
var kubeconfigLimits = yamltree.Limits{MiB: 16, Entries: 500_000, AliasedValues: 10_000, AliasedMiB: 1}

// A kubeconfig is the part of such a file that selects a cluster.
type kubeconfig struct {
	CurrentContext string `json:"current-context"`
	Contexts       []kubeContext
	Clusters       []kubeCluster
}

type kubeContext struct {
	Name    string
	Context struct{ Cluster string }
}

type kubeCluster struct {
	Name    string
	Cluster struct{ Server string }
}

// apiServer returns the address of the cluster that a kubeconfig selects, or "" if it does not show one.
func apiServer(text, context, cluster string) string {
	config := parseKubeconfig(text)
	for _, c := range config.Contexts {
		if c.Name == cmp.Or(context, config.CurrentContext) {
			cluster = cmp.Or(cluster, c.Context.Cluster)
		}
	}
	for _, c := range config.Clusters {
		if c.Name == cluster || len(config.Clusters) == 1 {
			return strings.TrimSuffix(strings.ToLower(c.Cluster.Server), "/")
		}
	}
	return ""
}

// parseKubeconfig returns an empty one for a text that cannot be read, such as a path.
func parseKubeconfig(text string) kubeconfig {
	// Programs mostly pass JSON, which its own decoder reads many times faster.
	var fromJSON, fromYAML kubeconfig
	if json.Unmarshal([]byte(text), &fromJSON) == nil {
		return fromJSON
	}
	err := yamltree.ReadFirst(text, kubeconfigLimits, yamltree.Fields{
		"current-context": yamltree.Text(&fromYAML.CurrentContext),
		"contexts":        yamltree.List(&fromYAML.Contexts, readKubeContext),
		"clusters":        yamltree.List(&fromYAML.Clusters, readKubeCluster),
	}.Read)
	if err != nil {
		return kubeconfig{}
	}
	return fromYAML
}

func readKubeContext(c *kubeContext) yamltree.Reader {
	context := yamltree.Fields{"cluster": yamltree.Text(&c.Context.Cluster)}
	return yamltree.Fields{"name": yamltree.Text(&c.Name), "context": context.Read}.Read
}

func readKubeCluster(c *kubeCluster) yamltree.Reader {
	cluster := yamltree.Fields{"server": yamltree.Text(&c.Cluster.Server)}
	return yamltree.Fields{"name": yamltree.Text(&c.Name), "cluster": cluster.Read}.Read
}
