/* The classes with static state that stay initialised in the boot snapshot, by package. Any other that the training
 * initialises is reset (reset.c).
 *
 * Before adding one, read its initialiser and every write of its static fields. It must take nothing from the process,
 * unless contents.c forgets or refreshes that; and read no property that a program might set before its first use. A
 * class must be here if its state cannot be made again, or if its initialiser may not run twice. */
#include "runtime/snapshot/internal.h"

/* clang-format off */
const NameList initialized_classes[] = {
    {"java/io", "BufferedInputStream"},
    {"java/lang",
     "AbstractStringBuilder Boolean Byte Byte$ByteCache Character Character$CharacterCache CharacterData00 "
     "CharacterDataLatin1 Class Class$Atomic Class$ReflectionData ClassLoader ClassLoader$ParallelLoaders ClassValue "
     "Double Float Integer Integer$IntegerCache Long Long$LongCache Math Module Module$ArchivedData "
     "Module$EnableNativeAccess Module$ReflectionData ModuleLayer PublicMethods$Key Runtime Short Short$ShortCache "
     "String StringBuffer StringConcatHelper StringUTF16 System Thread Thread$State Throwable VersionProps Void"},
    {"java/lang/classfile",
     "AttributeMapper$AttributeStability ClassFile$StackMapsOption ClassHierarchyResolver$1Factory CodeBuilder$1 "
     "Opcode Opcode$Kind TypeKind"},
    {"java/lang/classfile/attribute", "StackMapFrameInfo$SimpleVerificationTypeInfo"},
    {"java/lang/constant", "ConstantDescs DirectMethodHandleDesc$Kind MethodHandleDesc$1"},
    {"java/lang/invoke",
     "BootstrapMethodInvoker BoundMethodHandle BoundMethodHandle$Specializer CallSite ClassSpecializer "
     "ClassSpecializer$Factory ConstantCallSite DelegatingMethodHandle DirectMethodHandle DirectMethodHandle$2 "
     "InnerClassLambdaMetafactory InnerClassLambdaMetafactory$SerializationSupport InvokerBytecodeGenerator "
     "InvokerBytecodeGenerator$8 Invokers LambdaForm LambdaForm$BasicType LambdaForm$Kind LambdaForm$Name "
     "LambdaForm$NamedFunction LambdaMetafactory MemberName$Factory MethodHandle MethodHandleImpl MethodHandleImpl$2 "
     "MethodHandleImpl$CountingWrapper MethodHandleImpl$Intrinsic MethodHandleImpl$Makers MethodHandleNatives "
     "MethodHandleStatics MethodHandles MethodHandles$Lookup MethodHandles$Lookup$ClassOption MethodType "
     "StringConcatFactory StringConcatFactory$InlineHiddenClassStrategy TypeConvertingMethodAdapter$1 "
     "TypeConvertingMethodAdapter$BoxHolder VarHandle VarHandle$AccessMode VarHandle$AccessType "
     "VarHandleReferences$Array VarHandleReferences$FieldInstanceReadOnly VarHandleReferences$FieldInstanceReadWrite "
     "VarHandleBooleans$FieldInstanceReadOnly VarHandleBooleans$FieldInstanceReadWrite "
     "VarHandleInts$FieldInstanceReadOnly VarHandleInts$FieldInstanceReadWrite VarHandleByteArrayAsChars$ArrayHandle "
     "VarHandleByteArrayAsDoubles$ArrayHandle VarHandleByteArrayAsFloats$ArrayHandle "
     "VarHandleByteArrayAsInts$ArrayHandle VarHandleByteArrayAsLongs$ArrayHandle "
     "VarHandleByteArrayAsShorts$ArrayHandle"},
    {"java/lang/module",
     "Configuration ModuleDescriptor ModuleDescriptor$Modifier ModuleDescriptor$Requires$Modifier"},
    {"java/lang/ref", "Cleaner Finalizer Reference ReferenceQueue SoftReference"},
    {"java/lang/reflect", "AccessFlag AccessFlag$Location AccessibleObject ClassFileFormatVersion"},
    {"java/lang/runtime", "ObjectMethods SwitchBootstraps"},
    {"java/math", "BigDecimal BigInteger MathContext MutableBigInteger RoundingMode"},
    {"java/net", "URI URL"},
    {"java/nio", "Buffer ByteBuffer ByteOrder CharBuffer HeapByteBuffer HeapCharBuffer IntBuffer LongBuffer"},
    {"java/nio/charset", "Charset CharsetDecoder CharsetEncoder CoderResult CodingErrorAction StandardCharsets"},
    {"java/nio/file", "StandardOpenOption"},
    {"java/security", "Permissions SecureClassLoader"},
    {"java/time",
     "DayOfWeek Duration Instant Instant$1 LocalDate LocalDate$1 LocalDateTime LocalTime LocalTime$1 Period ZoneId "
     "ZoneOffset"},
    {"java/time/chrono", "AbstractChronology IsoChronology"},
    {"java/time/format",
     "DateTimeFormatterBuilder DateTimeFormatterBuilder$SettingsParser ResolverStyle SignStyle TextStyle"},
    {"java/time/temporal",
     "ChronoField ChronoUnit IsoFields IsoFields$Field IsoFields$Unit JulianFields JulianFields$Field "
     "TemporalQueries"},
    {"java/time/zone", "ZoneRules"},
    {"java/util",
     "ArrayList BitSet Collections Collections$EmptyIterator Collections$ReverseComparator "
     "Comparators$NaturalOrderComparator EnumMap HashSet HexFormat IdentityHashMap ImmutableCollections "
     "ImmutableCollections$Access Locale Locale$Category Locale$LocaleCache Optional OptionalDouble OptionalLong "
     "Properties ServiceLoader Scanner StringJoiner TreeMap WeakHashMap"},
    {"java/util/concurrent", "ConcurrentHashMap ConcurrentLinkedQueue CopyOnWriteArrayList FutureTask TimeUnit"},
    {"java/util/concurrent/atomic", "AtomicBoolean AtomicInteger AtomicLong AtomicReference AtomicReferenceArray"},
    {"java/util/concurrent/locks", "AbstractQueuedLongSynchronizer AbstractQueuedSynchronizer"},
    {"java/util/jar", "Attributes$Name"},
    {"java/util/regex", "ASCII Pattern Pattern$Qtype"},
    {"java/util/stream",
     "Collector$Characteristics Collectors FindOps$FindSink$OfRef MatchOps$MatchKind Nodes StreamOpFlag "
     "StreamOpFlag$Type StreamShape"},
    {"java/util/zip", "Checksum ZipCoder ZipUtils"},
    {"jdk/internal/access", "SharedSecrets"},
    {"jdk/internal/classfile/impl",
     "AbstractAttributeMapper$CodeMapper AbstractAttributeMapper$RuntimeVisibleAnnotationsMapper "
     "AbstractAttributeMapper$SourceFileMapper AbstractAttributeMapper$StackMapTableMapper "
     "AbstractPoolEntry$Utf8EntryImpl AbstractPoolEntry$Utf8EntryImpl$State AttributeHolder BufWriterImpl "
     "BytecodeHelpers$1 ClassFileImpl ClassHierarchyImpl ClassHierarchyImpl$CachedClassHierarchyResolver "
     "ClassHierarchyImpl$ClassHierarchyInfoImpl ClassHierarchyImpl$ClassLoadingClassHierarchyResolver "
     "DirectClassBuilder DirectCodeBuilder DirectCodeBuilder$8 RawBytecodeHelper StackMapDecoder StackMapGenerator "
     "StackMapGenerator$Type TemporaryConstantPool UnboundAttribute$UnboundRuntimeVisibleAnnotationsAttribute "
     "UnboundAttribute$UnboundSourceFileAttribute UnboundAttribute$UnboundStackMapTableAttribute Util"},
    {"jdk/internal/constant", "ConstantUtils DirectMethodHandleDescImpl$1 PrimitiveClassDescImpl"},
    {"jdk/internal/loader",
     "AbstractClassLoaderValue ArchivedClassLoaders BootLoader BuiltinClassLoader ClassLoaders "
     "ClassLoaders$AppClassLoader ClassLoaders$PlatformClassLoader NativeLibraries"},
    {"jdk/internal/math", "DoubleToDecimal FDBigInteger FloatToDecimal MathUtils ToDecimal"},
    {"jdk/internal/misc", "Blocker CDS MethodFinder ScopedMemoryAccess Unsafe UnsafeConstants VM"},
    {"jdk/internal/module",
     "Builder ModuleBootstrap$IllegalNativeAccess ModuleLoaderMap$Mapper ModuleLoaderMap$Modules ModulePatcher "
     "Modules ServicesCatalog SystemModules$default"},
    {"jdk/internal/ref", "CleanerImpl"},
    {"jdk/internal/reflect",
     "Accessors Callee ConstantPool Kinds MethodHandleAccessorFactory OffsetFieldAccessor Reflection "
     "Reflection$1Holder ReflectionFactory"},
    {"jdk/internal/util", "ArraysSupport ByteArray ClassFileDumper DecimalDigits Preconditions"},
    {"sun/invoke/util", "ValueConversions Wrapper"},
    {"sun/net/www", "ParseUtil"},
    {"sun/nio/cs", "ISO_8859_1 StandardCharsets US_ASCII UTF_8"},
    {"sun/security/provider", "ByteArrayAccess$BE"},
    {"sun/util/cldr", "CLDRBaseLocaleDataMetaInfo"},
    {"sun/util/locale", "BaseLocale BaseLocale$1InterningCache InternalLocaleBuilder LanguageTag"},
    {0},
};
