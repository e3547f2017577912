import { expect, it, vi } from 'vitest';
import { foldersUpFrom, isInside, normalise } from '../../src/source/paths.js';

// Every path from ESLint or the command line enters the engine through these functions.
vi.mock('node:path', async (original) => ({ default: (await original()).win32 }));

it('gives a Windows path one spelling', () => {
  expect(normalise(String.raw`C:\My Service\src\..\src/main.ts`)).toBe('C:/My Service/src/main.ts');
  expect(normalise(String.raw`\\host\share\main.ts`)).toBe('//host/share/main.ts');
});

it('walks up to the drive, and knows what is inside it', () => {
  const folders = [...foldersUpFrom(normalise(String.raw`C:\My Service\src`))];
  expect(folders).toEqual(['C:/My Service/src', 'C:/My Service', 'C:/']);
  expect(folders.map((folder) => isInside(folder, 'C:/My Service/main.ts'))).toEqual([false, true, true]);
});
