export * from '../../extension/protocol/palette';
