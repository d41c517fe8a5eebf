"""Kubernetes for the sandbox: a real kube-apiserver and etcd, and stand-ins for what OpenShift adds."""
