// An outline of what JavaScript and TypeScript have built in, for the types of what their containers give. It is never
// compiled or shown. `__each` is what a loop gives, `__index` what brackets do, and `__await` what `await` does.

declare class Object {
  static assign<T, U>(target: T, source: U, ...more: any[]): T & U;
  static freeze<T>(value: T): T;
  static keys(value: any): string[];
  static values<T>(table: Record<string, T>): T[];
  static entries<T>(table: Record<string, T>): [string, T][];
  static create(prototype: any): any;
  static defineProperty(value: any, ...more: any[]): any;
  static getPrototypeOf(value: any): any;
  toString(): string;
  hasOwnProperty(name: string): boolean;
  bind(...values: any[]): this;
}

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T> = T;
type Exclude<T> = T;
type Extract<T> = T;
type Awaited<T> = T;

interface Record<K, V> { [key: string]: V; }

declare class Function {}
declare class Number {}
declare class Boolean {}
declare class RegExp {}
declare class String {
  length: number;
  split(...separator: any[]): string[];
  slice(...bounds: number[]): string;
  replace(old: any, value: any): string;
  trim(): string;
  toLowerCase(): string;
  toUpperCase(): string;
}

interface IteratorResult<T> { value: T; }
interface Iterable<T> { __each(): T; }
interface Iterator<T> extends Iterable<T> { next(): IteratorResult<T>; }
type IterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;

declare class Array<T> implements Iterable<T> {
  static from<U>(items: Iterable<U>): U[];
  static from<U, R>(items: Iterable<U>, change: (item: U, at: number) => R): R[];
  static isArray(value: any): value is any[];
  length: number;
  __index(): T;
  at(at: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  concat(...more: any[]): T[];
  slice(...bounds: number[]): T[];
  splice(...values: any[]): T[];
  reverse(): T[];
  join(separator?: string): string;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
  sort(order?: (one: T, other: T) => number): T[];
  toSorted(order?: (one: T, other: T) => number): T[];
  filter(test: (item: T, at: number) => any): T[];
  find(test: (item: T, at: number) => any): T;
  findLast(test: (item: T, at: number) => any): T;
  findIndex(test: (item: T, at: number) => any): number;
  some(test: (item: T, at: number) => any): boolean;
  every(test: (item: T, at: number) => any): boolean;
  forEach(visit: (item: T, at: number) => any): void;
  map<R>(change: (item: T, at: number) => R): R[];
  flatMap<R>(change: (item: T, at: number) => R[]): R[];
  reduce(join: (total: T, item: T, at: number) => T): T;
  reduce<R>(join: (total: R, item: T, at: number) => R, first: R): R;
}
type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];
type tuple<T> = T[];

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  values(): Iterator<T>;
  keys(): Iterator<T>;
  forEach(visit: (item: T) => any): void;
}
type ReadonlySet<T> = Set<T>;

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
  forEach(visit: (value: V, key: K) => any): void;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}

declare class Promise<T> {
  constructor(run: (resolve: (value: T) => void, reject: Function) => void);
  static resolve<U>(value?: U | Promise<U>): Promise<U>;
  static all<U>(values: Iterable<U | Promise<U>>): Promise<U[]>;
  __await(): T;
  then<R>(next?: (value: T) => R | Promise<R>, failed?: any): Promise<R>;
  catch(failed: any): Promise<T>;
  finally(last: any): Promise<T>;
}
type PromiseLike<T> = Promise<T>;
