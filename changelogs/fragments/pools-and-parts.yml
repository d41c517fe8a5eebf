minor_changes:
  - The plan looks up a new pool's subnet, security groups, capacity reservation and version. The reservation needs
    ``ec2:DescribeCapacityReservations``, which today's ``policies/read-only.json`` has. Without it that check is listed as not made.
  - The plan checks the vCPU quota of each instance family, on demand and as spot, for pools that grow as well as for new ones.
  - A new spot pool on HCP makes the account's ``AWSServiceRoleForEC2Spot``. Without ``policies/build-extra.json`` the run warns and goes on.
  - The plan refuses more of what OCM would reject in pools, identity providers, external authentication, the autoscaler, component
    routes and node configs. Only a value that the run would send is judged.
bugfixes:
  - A pool with a capacity reservation may autoscale.
  - A Classic cluster with further compute security groups can be run again after its ``worker`` pool is replaced or removed.
  - The plan holds a Classic cluster to one untainted pool whose minimum is 2 nodes, or 3 in three zones, and to 249 nodes.
  - A ``max_surge`` or ``max_unavailable`` of 0 is sent in the other's unit, as OCM demands.
  - An external authentication provider that is to go is removed before the next is made, and a new console client needs no secret.
  - An external ingress on a cluster that was given no public subnet is a warning, and no longer refused.
  - A Classic cluster that was built on a type smaller than m5.xlarge can sleep.
