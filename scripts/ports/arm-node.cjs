// See arm-node.sh.
process.execPath = process.env.ARM_NODE;
