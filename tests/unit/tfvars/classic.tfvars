# A Classic cluster behind PrivateLink, in a VPC of its own.
cluster_name      = "ledger"
aws_region        = "us-east-1"
openshift_version = "4.20.8"
aws_private_link  = true
fips              = true
multi_az          = true
machine_cidr      = "10.7.0.0/16"

create_account_roles  = true
create_operator_roles = true
create_oidc           = true
disable_scp_checks    = true

autoscaling_enabled = true
min_replicas        = 3
max_replicas        = 9
default_mp_labels   = { tier = "base" }

cluster_autoscaler_enabled                  = true
autoscaler_cores                            = { min = 0, max = 200 }
autoscaler_gpus                             = [{ type = "nvidia.com/gpu", range = { min = 0, max = 4 } }]
autoscaler_scale_down_utilization_threshold = "0.4"

default_ingress_route_wildcard_policy = "WildcardsDisallowed"
default_ingress_excluded_namespaces   = ["staging"]

machine_pools = {
  first = { name = "spread", machine_type = "r5.xlarge", replicas = 3 }
  second = {
    name                = "placed"
    machine_type        = "c5.xlarge"
    autoscaling_enabled = true
    min_replicas        = 1
    max_replicas        = 2
    availability_zone   = "us-east-1b"
  }
}
