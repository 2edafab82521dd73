package kube

import (
	"slices"
	"strings"
)

// A Removal says when clusters stopped serving some kinds in an apiVersion, and where they went.
type Removal struct {
	APIVersion string
	Kinds      []string
	Release    string
	Successor  string // "" if there is none
}

var (
	workloads = []string{"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "ControllerRevision"}
	roles     = []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}
	flows     = []string{"FlowSchema", "PriorityLevelConfiguration"}
	webhooks  = []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}
	storage   = []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"}
)

// Removals follow Kubernetes' deprecated API migration guide. A test holds them to a real API server.
var Removals = []Removal{
	{"extensions/v1beta1", []string{"Deployment", "DaemonSet", "ReplicaSet"}, "1.16", "apps/v1"},
	{"extensions/v1beta1", []string{"NetworkPolicy"}, "1.16", "networking.k8s.io/v1"},
	{"extensions/v1beta1", []string{"PodSecurityPolicy"}, "1.16", ""},
	{"apps/v1beta1", workloads, "1.16", "apps/v1"},
	{"apps/v1beta2", workloads, "1.16", "apps/v1"},
	{"batch/v2alpha1", []string{"CronJob"}, "1.21", "batch/v1"},
	{"extensions/v1beta1", []string{"Ingress"}, "1.22", "networking.k8s.io/v1"},
	{"networking.k8s.io/v1beta1", []string{"Ingress", "IngressClass"}, "1.22", "networking.k8s.io/v1"},
	{"admissionregistration.k8s.io/v1beta1", webhooks, "1.22", "admissionregistration.k8s.io/v1"},
	{"apiextensions.k8s.io/v1beta1", []string{"CustomResourceDefinition"}, "1.22", "apiextensions.k8s.io/v1"},
	{"apiregistration.k8s.io/v1beta1", []string{"APIService"}, "1.22", "apiregistration.k8s.io/v1"},
	{"certificates.k8s.io/v1beta1", []string{"CertificateSigningRequest"}, "1.22", "certificates.k8s.io/v1"},
	{"coordination.k8s.io/v1beta1", []string{"Lease"}, "1.22", "coordination.k8s.io/v1"},
	{"rbac.authorization.k8s.io/v1beta1", roles, "1.22", "rbac.authorization.k8s.io/v1"},
	{"scheduling.k8s.io/v1beta1", []string{"PriorityClass"}, "1.22", "scheduling.k8s.io/v1"},
	{"storage.k8s.io/v1beta1", storage, "1.22", "storage.k8s.io/v1"},
	{"batch/v1beta1", []string{"CronJob"}, "1.25", "batch/v1"},
	{"discovery.k8s.io/v1beta1", []string{"EndpointSlice"}, "1.25", "discovery.k8s.io/v1"},
	{"events.k8s.io/v1beta1", []string{"Event"}, "1.25", "events.k8s.io/v1"},
	{"autoscaling/v2beta1", []string{"HorizontalPodAutoscaler"}, "1.25", "autoscaling/v2"},
	{"policy/v1beta1", []string{"PodDisruptionBudget"}, "1.25", "policy/v1"},
	{"policy/v1beta1", []string{"PodSecurityPolicy"}, "1.25", ""},
	{"node.k8s.io/v1beta1", []string{"RuntimeClass"}, "1.25", "node.k8s.io/v1"},
	{"autoscaling/v2beta2", []string{"HorizontalPodAutoscaler"}, "1.26", "autoscaling/v2"},
	{"flowcontrol.apiserver.k8s.io/v1beta1", flows, "1.26", "flowcontrol.apiserver.k8s.io/v1"},
	{"storage.k8s.io/v1beta1", []string{"CSIStorageCapacity"}, "1.27", "storage.k8s.io/v1"},
	{"flowcontrol.apiserver.k8s.io/v1beta2", flows, "1.29", "flowcontrol.apiserver.k8s.io/v1"},
	{"flowcontrol.apiserver.k8s.io/v1beta3", flows, "1.32", "flowcontrol.apiserver.k8s.io/v1"},
}

// Removal reports whether current clusters no longer serve the kind in this version.
func (k Kind) Removal() (Removal, bool) {
	if !strings.Contains(k.Version, "beta") && !strings.Contains(k.Version, "alpha") {
		return Removal{}, false
	}
	apiVersion := k.APIVersion()
	for _, removal := range Removals {
		if removal.APIVersion == apiVersion && slices.Contains(removal.Kinds, k.Kind) {
			return removal, true
		}
	}
	return Removal{}, false
}
