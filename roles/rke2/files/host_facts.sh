# shellcheck shell=sh
# Prints what the controller needs to know of this host, as name=value lines. It changes nothing, and needs no Python.
cloud-init status --wait >/dev/null 2>&1
PATH="$PATH:/usr/sbin:/sbin"

for file in /sys/devices/virtual/dmi/id/board_asset_tag /var/lib/cloud/data/instance-id; do
  echo "instance=$(cat "$file" 2>/dev/null)"
done
for name in python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 python3 /usr/libexec/platform-python; do
  echo "python=$(command -v "$name")"
done
for name in /opt/rke2/bin/rke2 /usr/local/bin/rke2 rke2; do
  if program=$(command -v "$name"); then
    echo "program=$program"
    echo "version=$("$program" --version | sed -n 's/^rke2 version \([^ ]*\).*/\1/p')"
    break
  fi
done
for unit in firewalld.service nftables.service nm-cloud-setup.timer nm-cloud-setup.service NetworkManager.service \
  fapolicyd.service rke2-server.service; do
  [ "$(systemctl is-enabled "$unit" 2>/dev/null)" = enabled ] && echo "enabled=$unit"
  systemctl is-active --quiet "$unit" && echo "active=$unit"
done

needed="tar gzip iptables"
grep -qs Y /sys/module/apparmor/parameters/enabled && needed="$needed apparmor_parser"
for name in $needed; do
  command -v "$name" >/dev/null || echo "missing=$name"
done

if mountpoint -q /usr/local || [ ! -w /usr/local ]; then echo "usr_local=apart"; fi
command -v transactional-update >/dev/null && echo "transactional=yes"
command -v restorecon >/dev/null && selinuxenabled && echo "selinux=yes"
volume=$(findmnt -n -o SOURCE -T /var/lib 2>/dev/null)
if [ "${volume#/dev/mapper/}" != "$volume" ] && command -v growpart >/dev/null; then
  echo "volume=$volume"
  lsblk -bnpr -o NAME,TYPE,SIZE,PKNAME 2>/dev/null | sed 's/^/device=/'
fi
ip rule 2>/dev/null | grep -q '^304[0-9][0-9]:' && echo "stale=nm-cloud-setup"
echo "cgroup=$(stat -f -c %T /sys/fs/cgroup 2>/dev/null)"
