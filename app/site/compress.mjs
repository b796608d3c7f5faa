// Compresses its input with Zstandard, which Python has only from 3.14. The window is the widest that fzstd reads.
import { buffer } from "node:stream/consumers";
import { constants, zstdCompressSync } from "node:zlib";

const params = { [constants.ZSTD_c_compressionLevel]: Number(process.argv[2]), [constants.ZSTD_c_windowLog]: 25 };
const content = await buffer(process.stdin);
process.stdout.write(zstdCompressSync(content, { params, pledgedSrcSize: content.length }));
