package identity

import (
	"cmp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// kubeconfigLimits allow few aliases, as a state may hold thousands of kubeconfigs.
var kubeconfigLimits = yamltree.Limits{MiB: 16, Entries: 500_000, AliasedValues: 10_000, AliasedMiB: 1}

// A kubeconfig is the part of such a file that selects a cluster.
type kubeconfig struct {
	CurrentContext string
	Contexts       []kubeContext
	Clusters       []kubeCluster
}

type kubeContext struct{ Name, Cluster string }

type kubeCluster struct{ Name, Server string }

// apiServer returns the address of the cluster that a kubeconfig selects, or "" if it does not show one.
func apiServer(text, context, cluster string) string {
	config := parseKubeconfig(text)
	for _, c := range config.Contexts {
		if c.Name == cmp.Or(context, config.CurrentContext) {
			cluster = cmp.Or(cluster, c.Cluster)
		}
	}
	for _, c := range config.Clusters {
		if c.Name == cluster || len(config.Clusters) == 1 {
			return strings.TrimSuffix(strings.ToLower(c.Server), "/")
		}
	}
	return ""
}

// parseKubeconfig returns an empty one for a text that cannot be read, such as a path.
func parseKubeconfig(text string) kubeconfig {
	// Programs mostly pass JSON, which is read many times faster as that.
	if document := property.Parse(text); document.IsObject() {
		return kubeconfigIn(document)
	}
	var fromYAML kubeconfig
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

func kubeconfigIn(document property.Value) kubeconfig {
	config := kubeconfig{CurrentContext: document.Get("current-context").Text()}
	for _, c := range document.Get("contexts").Elements() {
		config.Contexts = append(config.Contexts, kubeContext{c.Get("name").Text(), c.Get("context", "cluster").Text()})
	}
	for _, c := range document.Get("clusters").Elements() {
		config.Clusters = append(config.Clusters, kubeCluster{c.Get("name").Text(), c.Get("cluster", "server").Text()})
	}
	return config
}

func readKubeContext(c *kubeContext) yamltree.Reader {
	context := yamltree.Fields{"cluster": yamltree.Text(&c.Cluster)}
	return yamltree.Fields{"name": yamltree.Text(&c.Name), "context": context.Read}.Read
}

func readKubeCluster(c *kubeCluster) yamltree.Reader {
	cluster := yamltree.Fields{"server": yamltree.Text(&c.Server)}
	return yamltree.Fields{"name": yamltree.Text(&c.Name), "cluster": cluster.Read}.Read
}
